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
//	unique                 on a list: the field whose value no two items share
//	connects               the type of the connection that the field names
//	doc                    what the field is for
//
// A struct with a Validate() error method is asked once its fields have been read. A value
// that can be written in several shapes has UnmarshalData, which gets it as JSON in the file's order.
package definition

import (
	"cmp"
	"errors"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
	"github.com/baton/baton/processes/steps"
)

const (
	defaultTimeout = 30 * time.Second
	// maxPeriodMinutes is ten years with their leap days.
	maxPeriodMinutes = 3653 * 24 * 60
)

// Process is a parsed file with its expressions compiled. Runs share it and only read it.
type Process struct {
	Name        string          `field:"name,required" max:"64" pattern:"^[a-z0-9][a-z0-9-]*$" form:"lower-case letters, digits and -, such as invoice-reminders" doc:"Names the process in addresses"`
	Title       string          `field:"title" max:"200" doc:"Names the process on pages"`
	Description string          `field:"description" max:"10000" doc:"What the process is for"`
	Variables   map[string]any  `field:"variables" doc:"Values that expressions read as vars"`
	Schedule    Schedule        `field:"schedule" doc:"When the next run follows"`
	Source      Source          `field:"source,filled" doc:"Where records come from; the job's payload unless given"`
	Key         expression.Expr `field:"key" doc:"Names a record in History and search"`
	Concurrency int             `field:"concurrency" default:"8" min:"1" max:"1000" doc:"Records in flight"`
	Steps       []Step          `field:"steps,required" items:"200" unique:"id" doc:"What happens to each record"`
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

// Step is one step: the fields that all have, and its kind.
type Step struct {
	ID       string          `field:"id,required" max:"64" pattern:"^[A-Za-z0-9_][A-Za-z0-9_-]*$" form:"letters, digits, _ and -, such as send_reminder" doc:"Names the step's output, as steps.ID"`
	Title    string          `field:"title" max:"200" doc:"Names the step on pages"`
	If       expression.Expr `field:"if,filled" doc:"The step is skipped when this is false"`
	Timeout  time.Duration   `field:"timeout" doc:"How long the step may take; 30s unless given"`
	Changes  *bool           `field:"changes" doc:"Whether the step changes something outside, where its kind would be judged wrongly"`
	Kind     steps.Kind      `field:",kind"`
	KindName string          `field:",kindname"`
}

// Limit is how long one attempt may take.
func (s Step) Limit() time.Duration { return cmp.Or(s.Timeout, defaultTimeout) }

// Effect is the kind's effect, unless `changes` says otherwise.
func (s Step) Effect() steps.Effect {
	switch {
	case s.Changes == nil:
		return s.Kind.Effect()
	case *s.Changes:
		return steps.Changes
	default:
		return min(s.Kind.Effect(), steps.Reads)
	}
}
