package views

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Confirm says what an action will do, and to how many, before it is done. Its form posts to the page's own path.
type Confirm struct {
	Frame
	Headline string
	// Subject is the process that the action is about.
	Subject models.Process
	Effects []string
	// Warnings stand out above the effects.
	Warnings []string
	Button   string
	// Grave marks an action that ends something.
	Grave bool
	// Query is posted in the address, which keeps every byte of it.
	Query url.Values
}

// Action is where the form posts.
func (c Confirm) Action() string {
	return (&url.URL{Path: c.URL.Path, RawQuery: c.Query.Encode()}).RequestURI()
}

func (Confirm) template() string { return "confirm" }

// ConfirmPauseRun says what pausing a run does.
func ConfirmPauseRun(f Frame, run models.Run, process models.Process) Confirm {
	effects := []string{"Steps in flight finish, and no more start.", remaining(run) + " will wait until the run is unpaused."}
	if !run.CycleID.IsZero() {
		effects = append(effects, "The cycle's next run is not scheduled until this one has finished.")
	}
	return Confirm{Frame: f, Headline: "Pause this run?", Subject: process, Effects: effects, Button: "Pause run"}
}

// ConfirmUnpauseRun says what unpausing a run does.
func ConfirmUnpauseRun(f Frame, run models.Run, process models.Process) Confirm {
	effects := []string{remaining(run) + " will go on now. No finished step is repeated."}
	if run.Halt != models.HaltPause {
		effects = []string{
			"The records that wait for a spend limit are tried now, and spend as much as the limits allow.",
			"Those that still meet a limit go on waiting, so raise it first if they are to go through today.",
		}
	}
	c := Confirm{Frame: f, Headline: "Unpause this run?", Subject: process, Effects: effects, Button: "Unpause run"}
	if run.Status == status.RunPaused && run.HaltedBy == "" {
		c.Warnings = []string{"The run paused itself because the source gave more records than expected. Unpause it only if they are all meant to be handled."}
	}
	return c
}

// ConfirmStopRun says what stopping a run does.
func ConfirmStopRun(f Frame, run models.Run, process models.Process) Confirm {
	effects := []string{"Steps in flight finish, and the run ends as Stopped. What it has done is not undone."}
	effects = append(effects, stopping(run)...)
	if !run.CycleID.IsZero() {
		effects = append(effects, cycleStops)
	}
	return Confirm{Frame: f, Headline: "Stop this run?", Subject: process, Effects: effects, Button: "Stop run", Grave: true}
}

// stopping says what else ends with a run.
func stopping(run models.Run) []string {
	effects := []string{remaining(run) + " will not be handled."}
	if run.Phase != models.Fetching {
		effects[0] = remaining(run) + " will be left for Resume."
	}
	if slices.ContainsFunc(run.Steps, awaitsChild) {
		effects = append(effects, "The child runs that it waits for stop too.")
	}
	if slices.ContainsFunc(run.Steps, func(s models.StepTally) bool { return s.Kind == "schedule_process" }) {
		effects = append(effects, scheduledChildrenStay)
	}
	if slices.ContainsFunc(run.Steps, func(s models.StepTally) bool { return s.Kind == "approval" }) {
		effects = append(effects, "Its open approvals are withdrawn.")
	}
	if run.Awaited {
		effects = append(effects, parentFails)
	}
	return effects
}

const (
	scheduledChildrenStay = "Children that were scheduled for later still run; cancel them under Jobs."
	parentFails           = "Its parent waits for it, so the parent's step fails."
)

const cycleStops = "Its cycle stops: no further run follows until someone uses Schedule a job or Requeue."

func remaining(run models.Run) string {
	if run.Phase == models.Fetching {
		return "The records that it is fetching"
	}
	return fmt.Sprintf("%s of its %s", number(run.Pending()), count(run.Total, "record"))
}

// ConfirmCancelJob says what cancelling a job does. run is the one that a Run Records job continues.
func ConfirmCancelJob(f Frame, job models.Job, run models.Run, process models.Process) Confirm {
	effects := []string{"The run due " + f.Due(job.RunAt).Exact + " will not start."}
	if job.Kind == status.RunRecords {
		effects = append([]string{"The run that this job continues ends as Stopped."}, stopping(run)...)
	}
	if job.Awaited {
		effects = append(effects, parentFails)
	} else if job.Origin == status.FromParent && job.Kind == status.RunProcess {
		effects = append(effects, "The run that scheduled it is not affected, and does not schedule it again.")
	}
	if !job.CycleID.IsZero() {
		effects = append(effects, cycleStops)
	}
	if schedules.IsSlot(job) {
		effects = append(effects, "Only this slot is left out. Its schedule stays on, and goes on with the next.")
	}
	return Confirm{Frame: f, Headline: "Cancel this job?", Subject: process, Effects: effects, Button: "Cancel job", Grave: true}
}

// ConfirmDismiss says what dismissing a stopped cycle does.
func ConfirmDismiss(f Frame, process models.Process) Confirm {
	effects := []string{"It leaves Needs attention; the failed run stays in History.", "The cycle stays stopped until someone uses Schedule a job or Requeue."}
	return Confirm{Frame: f, Headline: "Dismiss this stopped cycle?", Subject: process, Effects: effects, Button: "Dismiss"}
}

// ConfirmPause says what pausing a process does.
func ConfirmPause(f Frame, process models.Standing) Confirm {
	held := "It has no cycle now. One that is started will be held until the process is unpaused."
	if n := process.LiveCycles(); n > 0 {
		held = "This holds its " + count(n, "cycle") + ": no next run starts until the process is unpaused."
	}
	effects := []string{held, "Its schedules do not fire. Trigger events are kept, and run once it is unpaused. Steps of other processes that call it fail meanwhile.", "A run under way finishes, and one-off jobs still run."}
	return Confirm{Frame: f, Headline: "Pause this process?", Subject: process.Process, Effects: effects, Button: "Pause"}
}

// ConfirmUnpause says what unpausing a process does, given how many trigger events and remediations it holds.
func ConfirmUnpause(f Frame, process models.Standing, events, remedies int) Confirm {
	effects := []string{"This releases " + count(process.Held, "held job") + "."}
	if events > 0 {
		effects = append(effects, count(events, "trigger event")+" came while it was paused, and will run now.")
	}
	if remedies > 0 {
		effects = append(effects, count(remedies, "remediation")+" will run now.")
	}
	switch {
	case process.Period == 0:
	case process.LiveCycles() == 0:
		effects = append(effects, "It has no cycle. Use Schedule a job to start one.")
	default:
		effects = append(effects, "No cycle runs at once: it keeps its due time if that is still ahead, and otherwise is due "+gap(process.Period)+" from now.")
	}
	return Confirm{Frame: f, Headline: "Unpause this process?", Subject: process.Process, Effects: effects, Button: "Unpause"}
}

// ConfirmStop says what Stop everything does.
func ConfirmStop(f Frame, process models.Standing, jobs int, runs []models.Run) Confirm {
	pending := 0
	for _, run := range runs {
		pending += run.Pending()
	}
	effects := []string{
		fmt.Sprintf("This pauses the process, cancels %s and ends %s.", count(jobs, "scheduled job"), count(process.LiveCycles(), "cycle")),
		fmt.Sprintf("It stops %s under way, leaving %s unhandled. Steps in flight finish.", count(len(runs), "run"), count(pending, "record")),
		"The child runs that they wait for stop too, and their open approvals are withdrawn. " + scheduledChildrenStay,
		"To start again, unpause the process and use Schedule a job.",
	}
	return Confirm{Frame: f, Headline: "Stop everything?", Subject: process.Process, Effects: effects, Button: "Stop everything", Grave: true}
}
