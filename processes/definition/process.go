// Package definition owns the process file: what it may hold, and reading it
// into a Process or into problems with their line and column.
//
// Struct tags drive the reading, here and in packages steps and sources:
//
//	field:"name"           the name in the file; add ",required" if it must be given,
//	                       or ",filled" if it may be left out but not left empty
//	field:",whole"         the struct is written as this one value, as in `log: hello`
//	field:",kind"          one of a registry's kinds; ",kindname" receives its name
//	default, enum          the value when left out; the allowed values, in any letter case
//	min, max               bounds on a number, or on the length of text
//	items                  the most items a list may hold
//	pattern, form          a regular expression for text, and the same in words
//	unique                 on a list: the field whose value no two items share, in any such list
//	short                  a single value in place of the struct stands for this field
//	runs                   the field names a process
//	connects               the type of the connection that the field names
//	doc                    what the field is for
//
// A struct with a Validate() error method is asked once its fields have been read. A value
// that can be written in several shapes has UnmarshalData, which gets it as JSON in the file's order.
package definition

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/models/money"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
)

const (
	maxSteps = 200
	// maxPeriodMinutes is ten years with their leap days.
	maxPeriodMinutes = 3653 * 24 * 60
)

// Process is a parsed file with its expressions compiled. Runs share it and only read it.
type Process struct {
	Name            string          `field:"name,required" max:"64" pattern:"^[a-z0-9][a-z0-9-]*$" form:"lower-case letters, digits and -, such as invoice-reminders" doc:"Names the process in addresses"`
	Title           string          `field:"title" max:"200" doc:"Names the process on pages"`
	Description     string          `field:"description" max:"10000" doc:"What the process is for"`
	Variables       map[string]any  `field:"variables" doc:"Values that expressions read as vars"`
	Schedule        Schedule        `field:"schedule" doc:"When the next run follows"`
	Source          Source          `field:"source,filled" doc:"Where records come from; the job's payload unless given"`
	GroupBy         expression.Expr `field:"group_by,filled" doc:"Makes one record {key, items} of the records for which this is the same"`
	Expect          Expect          `field:"expect" doc:"How many records a fetch should give"`
	Key             expression.Expr `field:"key" doc:"Names a record in History and search"`
	Once            Once            `field:"once" doc:"Skip keys that an earlier run completed: true, or for how long, such as 7d"`
	Concurrency     int             `field:"concurrency" default:"8" min:"1" max:"1000" doc:"Records in flight"`
	Before          []Step          `field:"before" items:"200" unique:"id" stage:"before" doc:"What happens once, ahead of the fetch"`
	Steps           []Step          `field:"steps,filled" items:"200" unique:"id" doc:"What happens to each record"`
	After           []Step          `field:"after" items:"200" unique:"id" stage:"after" doc:"What happens once the records have been worked through"`
	Output          expression.Tree `field:"output" doc:"What the run hands on: to a parent that waits for it, and as run.last_output"`
	Timeout         time.Duration   `field:"timeout" doc:"How long the whole run may take, waiting included; no limit unless given"`
	Callable        bool            `field:"callable" doc:"Other processes may run this one as a child"`
	OnFailure       Remedy          `field:"on_failure" doc:"A process to start when a run fails"`
	Notify          []Recipient     `field:"notify" items:"20" doc:"Who is told when the process needs a person"`
	DailySpendLimit *money.Amount   `field:"daily_spend_limit" doc:"The most that the steps' costs may add up to in a day"`
	OnLimit         string          `field:"on_limit" enum:"delay,fail" default:"delay" doc:"Whether a record that meets a spend limit waits for the next day or fails"`
	KeepDays        int             `field:"keep_days" min:"1" max:"36500" doc:"For how many days finished runs are kept; the server's setting unless given"`

	// LooksBack says that the file may read run.last_success_at or run.last_output, which cost a query.
	LooksBack bool
}

// All lists the steps by position: those of each record, then those of before and after.
func (p *Process) All() (all []*Step) {
	for _, stage := range [][]Step{p.Steps, p.Before, p.After} {
		for i := range stage {
			all = append(all, &stage[i])
		}
	}
	return all
}

// finish checks what concerns several fields, and works out what follows from them.
func (p *Process) finish(root *node, r *report) {
	all := p.All()
	switch {
	case len(all) == 0 && root.get("steps") != nil:
		r.add(root.get("steps").place, `"steps" must not be empty`)
	case len(all) == 0:
		r.add(root.place, `the file needs "steps"`)
	case len(all) > maxSteps:
		r.add(root.place, "the file holds %d steps; the limit is %d", len(all), maxSteps)
	}
	for position, step := range all {
		step.Position, step.Needs = position, needsOf(step.Kind)
	}
	if p.Key.IsZero() && !p.GroupBy.IsZero() {
		p.Key, _ = expression.Compile("record.key") // a constant
	}
	if p.Once.On && p.Key.IsZero() {
		r.add(root.get("once").place, `"once" needs a "key" to remember records by, such as key: record.id`)
	}
	p.LooksBack = root.mentions("last_")
}

// Needs lists the connections that the source and the enabled steps name, each once.
func (p *Process) Needs() []connect.Need {
	needs := needsOf(p.SourceKind())
	for _, step := range p.All() {
		for _, need := range step.Needs {
			if !step.Disabled && !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
	}
	return needs
}

// Source is the file's source; it is zero when there is none.
type Source struct {
	Kind     sources.Kind `field:",kind"`
	KindName string       `field:",kindname"`
}

// SourceKind returns the source, which is the job's payload when the file names none.
func (p *Process) SourceKind() sources.Kind {
	if p.Source.Kind == nil {
		return sources.Payload{}
	}
	return p.Source.Kind
}

// Schedule holds the settings of the interval chain.
type Schedule struct {
	PeriodMinutes     Minutes         `field:"period_minutes" doc:"Schedule Period Minutes; empty or 0 runs once"`
	ContinueOnFailure bool            `field:"continue_on_failure" doc:"Continue Schedule On Failure"`
	Expression        expression.Expr `field:"expression" doc:"Schedule Expression: when each record is due"`
}

// Period is the gap between one run's finish and the next run, in whole milliseconds. 0 means Runs once.
func (s Schedule) Period() time.Duration { return time.Duration(s.PeriodMinutes) }

// Minutes is a period that is written as a number of minutes.
type Minutes time.Duration

// UnmarshalText reads minutes such as 60 or 0.05; empty text is 0.
func (m *Minutes) UnmarshalText(text []byte) error {
	minutes, err := expression.ParseNumber(cmp.Or(string(text), "0"))
	if err != nil {
		return errors.New("the period must be a number of minutes, such as 60 or 0.5")
	}
	if minutes.GreaterThan(decimal.NewFromInt(maxPeriodMinutes)) {
		return errors.New("the period must be at most 10 years")
	}
	milliseconds := minutes.Mul(decimal.NewFromInt(time.Minute.Milliseconds())).Round(0)
	if !minutes.IsZero() && milliseconds.LessThan(decimal.NewFromInt(time.Second.Milliseconds())) {
		return errors.New("the period must be at least 1 second (0.0167 minutes), or 0 to run once")
	}
	*m = Minutes(time.Duration(milliseconds.IntPart()) * time.Millisecond)
	return nil
}

// Remedy names the process that follows a failure.
type Remedy struct {
	Process string   `field:"process,required" short:"" max:"64" runs:"" doc:"Its name"`
	When    []string `field:"when" enum:"failed,partial" doc:"The outcomes that start it; failed unless given"`
}

// Follows reports whether the remedy is for an outcome.
func (r Remedy) Follows(outcome status.Run) bool {
	return r.Process != "" && (slices.Contains(r.When, string(outcome)) || len(r.When) == 0 && outcome == status.RunFailed)
}

// Expect bounds the number of records.
type Expect struct {
	Min int  `field:"min" doc:"Fewer records fail the run"`
	Max *int `field:"max" doc:"More records pause the run before any step"`
}

// Validate refuses bounds that no fetch could meet.
func (e *Expect) Validate() error {
	if e.Max != nil && *e.Max < e.Min {
		return errors.New(`"min" must not be above "max"`)
	}
	return nil
}

// Once says whether completed keys are skipped.
type Once struct {
	On bool
	// For is how long a key counts as completed; 0 is for ever.
	For time.Duration
}

// UnmarshalText reads true, false or a duration.
func (o *Once) UnmarshalText(text []byte) (err error) {
	if on, ok := words[string(text)].(bool); ok {
		o.On = on
		return nil
	}
	o.On = true
	if o.For, err = expression.ParseDuration(string(text)); err != nil || o.For <= 0 {
		return errors.New(`"once" must be true, false or a duration such as 7d`)
	}
	return nil
}
