package views

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// Mend is what a Resume or Requeue of a run has to work with.
type Mend struct {
	Run       models.Run
	Process   models.Standing
	Published *definition.Process
	// Left is what a Resume would take; zero if it would take nothing.
	Left control.ResumePreview
}

// ConfirmResume says what a Resume takes on, what it repeats and what becomes of the cycle. selection is posted back.
func ConfirmResume(f Frame, m Mend, selection url.Values) Confirm {
	c := Confirm{
		Frame: f, Headline: "Resume " + count(m.Left.Records, "record") + "?", Subject: m.Process.Process, Button: "Resume", Query: selection,
		Warnings: m.resumeWarnings(),
	}
	if m.Left.Records == 0 {
		c.Headline = "Resume this run?"
		c.Effects = []string{m.starts() + " and does what was left to do after the records, from the step that did not complete.", "No record is handled again."}
	} else {
		c.Effects = []string{
			m.starts() + " with " + m.taken() + ". Nothing is fetched.",
			"Each goes on from the step that did not complete. Steps that went through keep their output and are not repeated.",
		}
		if !m.Published.Key.IsZero() {
			c.Effects[1] += " A key that a later run has completed is skipped."
		}
	}
	if after := stepNames(m.Published.After, func(s *definition.Step) bool { return !s.Disabled }); after != "" && m.Left.Records > 0 {
		c.Effects = append(c.Effects, "The new run ends with "+after+", which will see only these records.")
	}
	if m.hasFailedChild() {
		c.Effects = append(c.Effects, "Child runs that failed are resumed too. That includes any step of theirs whose outcome is unknown.")
	}
	if m.Run.Awaited {
		c.Effects = append(c.Effects, "This does not resume its parent. When the parent is resumed, it takes this outcome.")
	}
	c.Effects = append(c.Effects, m.cycle())
	return c
}

// Plain reports whether a Resume does nothing but finish its records, so that there is nothing to say first.
func (m Mend) Plain() bool {
	return len(m.resumeWarnings()) == 0 && !m.hasFailedChild() && !m.restartsCycle() && stepNames(m.Published.After, changes) == ""
}

// ConfirmRequeue says what a Requeue repeats and what becomes of the cycle.
func ConfirmRequeue(f Frame, m Mend) Confirm {
	run := m.Run
	c := Confirm{Frame: f, Headline: "Requeue this run?", Subject: m.Process.Process, Button: "Requeue", Warnings: m.requeueWarnings()}
	c.Effects = []string{m.starts() + ", with the same payload, and fetches its records afresh."}
	switch {
	case run.Total == 0:
		c.Effects = append(c.Effects, "This run handled no records, so nothing is repeated for any.")
	case m.Process.Remembers:
		c.Effects = append(c.Effects, "Keys that were completed are skipped. The others are tried again, without repeating the changes that went through.")
	case run.Completed > 0:
		c.Effects = append(c.Effects, fmt.Sprintf("This run completed %s of %s. Any that the source returns again go through every step again.",
			number(run.Completed), count(run.Total, "record")))
	default:
		c.Effects = append(c.Effects, fmt.Sprintf("This run fetched %s and completed none. Any that the source returns again start from the first step, repeating steps that went through.",
			count(run.Total, "record")))
	}
	if before := stepNames(m.Published.Before, changes); before != "" {
		c.Effects = append(c.Effects, "It begins with "+before+" again.")
	}
	if run.Awaited {
		c.Effects = append(c.Effects, "Its parent will not learn of the new run. To get the parent further, resume the parent.")
	}
	c.Effects = append(c.Effects, m.cycle())
	return c
}

func (m Mend) starts() string {
	text := fmt.Sprintf("A new run starts now on version %d", m.Process.Version)
	if m.Run.Version != m.Process.Version {
		text += fmt.Sprintf(" (this one used version %d)", m.Run.Version)
	}
	return text
}

func (m Mend) taken() string {
	records := count(m.Left.Records, "record")
	switch cause := m.Run.Causes.Find(m.Left.Cause); {
	case cause != nil:
		return "the " + records + " that failed like this: “" + brief(cause.Error) + "”"
	case len(m.Left.Indexes) > 0:
		return "the " + records + " that you chose"
	case m.Run.Pending() == 0:
		return "the " + records + " that failed"
	default:
		return "the " + records + " that failed or did not finish"
	}
}

func (m Mend) restartsCycle() bool {
	return control.RestartsCycle(m.Run, m.Process.Process, m.Process.Cycles)
}

func (m Mend) cycle() string {
	switch {
	case m.restartsCycle() && m.Process.Paused:
		return "It restarts the cycle, whose next run is held until the process is unpaused."
	case m.restartsCycle():
		return "It restarts the cycle: the next run follows " + gap(m.Process.Period) + " after this one finishes."
	case m.Process.LiveCycles() > 0:
		return "It is a one-off. The process's cycle goes on as it is."
	default:
		return "It is a one-off, and starts no cycle."
	}
}

func (m Mend) hasFailedChild() bool {
	return slices.ContainsFunc(m.Run.Steps, func(s models.StepTally) bool {
		return awaitsChild(s) && s.Changed && (s.Error > 0 || m.Run.Pending() > 0 || m.Run.AfterLeft)
	})
}

func (m Mend) resumeWarnings() (warnings []string) {
	for _, doubt := range m.Left.Doubts {
		again := "Resume sends it again, marked as a repeat. That prevents a duplicate only if the other system honours idempotency keys."
		if unkeyed(doubt.Step) {
			again = "Resume does it again, so it could happen twice. Check the other system first."
		}
		warnings = append(warnings, unknownOutcome(doubt)+again)
	}
	isNew := func(step *definition.Step) bool {
		return changes(step) && !slices.ContainsFunc(m.Run.Steps, func(s models.StepTally) bool { return s.ID == step.ID })
	}
	if added := stepNames(slices.Concat(m.Published.Before, m.Published.Steps), isNew); added != "" && m.Left.Records > 0 {
		warnings = append(warnings, fmt.Sprintf("Version %d adds %s. Steps are matched by id, so one that was only given a new id is done a second time.",
			m.Process.Version, added))
	}
	return append(warnings, m.draftWarnings()...)
}

func (m Mend) requeueWarnings() (warnings []string) {
	var done []string
	for _, step := range m.Run.Steps.Of(status.EachRecord) {
		if step.Changed {
			done = append(done, quoted(step.Title, step.ID))
		}
	}
	if len(done) > 0 && !m.Process.Remembers {
		warning := "This can repeat changes that were made by " + listed(done, len(done)) + "."
		if m.Left.Records > 0 {
			warning += " To finish only the " + count(m.Left.Records, "record") + " left, use Resume."
		}
		warnings = append(warnings, warning)
	}
	for _, doubt := range m.Left.Doubts {
		again := "Requeue does it again as something new, so it could happen twice."
		switch {
		case !m.Process.Remembers || doubt.Step.Stage != status.EachRecord:
		case slices.ContainsFunc(m.Published.Steps, func(s definition.Step) bool { return s.ID == doubt.Step.ID && s.Guarded() }):
			again = "Requeue does not do it again, and fails there as before. Only Resume repeats it."
		case !unkeyed(doubt.Step):
			again = "Requeue sends it again, marked as a repeat."
		}
		warnings = append(warnings, unknownOutcome(doubt)+again)
	}
	return append(warnings, m.draftWarnings()...)
}

func (m Mend) draftWarnings() []string {
	if !m.Process.DraftChanged {
		return nil
	}
	return []string{"The process has unpublished changes, which the new run will not use. If they are the fix, publish them first."}
}

func unknownOutcome(doubt control.Doubt) string {
	text := "Outcome unknown: " + quoted(doubt.Step.Title, doubt.Step.ID) + " may already have taken effect"
	if doubt.Step.Stage != status.EachRecord {
		return text + ". "
	}
	names := make([]string, len(doubt.Records))
	for i, record := range doubt.Records {
		names[i] = keyName(record)
	}
	if len(names) == control.MaxDoubts {
		return text + " for " + count(len(names), "record") + " or more. "
	}
	return text + " for " + count(len(names), "record") + " (" + listed(names, 5) + "). "
}

func unkeyed(step models.StepTally) bool {
	_, is := steps.Kinds()[step.Kind].(steps.Unkeyed)
	return is
}

func awaitsChild(step models.StepTally) bool {
	_, is := steps.Kinds()[step.Kind].(*steps.RunProcess)
	return is
}

func changes(step *definition.Step) bool { return !step.Disabled && step.Effect() == steps.Changes }

// stepNames lists those of some steps that match, or is empty.
func stepNames(stage []definition.Step, match func(*definition.Step) bool) string {
	var names []string
	for i := range stage {
		if match(&stage[i]) {
			names = append(names, quoted(stage[i].Title, stage[i].ID))
		}
	}
	return listed(names, 5)
}

func quoted(title, id string) string { return "“" + cmp.Or(title, id) + "”" }

// listed joins the first few of some names, and counts the rest.
func listed(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + number(len(names)-most) + " more"
	}
	return english.WordSeries(names, "and")
}
