package definition

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/baton/baton/models/money"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

const (
	defaultTimeout = 30 * time.Second
	// maxBackoff keeps a growing delay within reach.
	maxBackoff = 24 * time.Hour
)

// What a step's error leads to, besides failing its record.
const (
	Continue = "continue"
	FailRun  = "fail_run"
)

// Step is one step: the fields that all have, and its kind.
type Step struct {
	ID          string          `field:"id,required" max:"64" pattern:"^[A-Za-z0-9_][A-Za-z0-9_-]*$" form:"letters, digits, _ and -, such as send_reminder" doc:"Names the step's output, as steps.ID"`
	Title       string          `field:"title" max:"200" doc:"Names the step on pages"`
	Disabled    bool            `field:"disabled" doc:"Skip the step"`
	If          expression.Expr `field:"if,filled" doc:"The step is skipped when this is false"`
	ForEach     expression.Expr `field:"for_each,filled" doc:"A list; the step runs for each item"`
	Always      bool            `field:"always" doc:"Under after: run even when no record was handled"`
	Timeout     time.Duration   `field:"timeout" doc:"How long one attempt may take; 30s unless given"`
	Retry       *Retry          `field:"retry" doc:"Try again after a failure that may pass"`
	OnError     string          `field:"on_error" enum:"fail_record,continue,fail_run" default:"fail_record" doc:"What an error leads to"`
	OnInterrupt string          `field:"on_interrupt" enum:"repeat,fail" doc:"What becomes of a changing step that a crash catches in flight"`
	WarnIf      expression.Expr `field:"warn_if,filled" doc:"Marks the finished step with a warning when true"`
	Cost        Cost            `field:"cost" doc:"What each attempt costs, for the spend limits"`
	Secret      bool            `field:"secret" doc:"Encrypt the output and never show it"`
	Changes     *bool           `field:"changes" doc:"Whether the step changes something outside, where its kind would be judged wrongly"`
	Reads       steps.Entries   `field:"reads" doc:"Tables, files or other things that it reads, where the audit cannot tell"`
	Writes      steps.Entries   `field:"writes" doc:"Tables, files or other things that it writes, where the audit cannot tell"`
	Kind        steps.Kind      `field:",kind"`
	KindName    string          `field:",kindname"`

	Stage status.Stage
	// Position is the step's place in Process.All.
	Position int
	Needs    []connect.Need
}

// placeIn checks the step against the list that it stands in.
func (s *Step) placeIn(stage status.Stage) error {
	s.Stage = stage
	switch {
	case stage != status.After && s.KindName == "export":
		return errors.New(`an export writes the whole run's records, so it belongs under "after"`)
	case stage != status.After && s.Always:
		return errors.New(`"always" is only for steps under "after"`)
	}
	return nil
}

// Limit is how long one attempt may take.
func (s *Step) Limit() time.Duration {
	if slow, ok := s.Kind.(steps.Slow); ok {
		return cmp.Or(s.Timeout, slow.Timeout())
	}
	return cmp.Or(s.Timeout, defaultTimeout)
}

// Effect is the kind's effect, unless `changes` says otherwise.
func (s *Step) Effect() steps.Effect {
	switch {
	case s.Changes == nil:
		return s.Kind.Effect()
	case *s.Changes:
		return steps.Changes
	default:
		return min(s.Kind.Effect(), steps.Reads)
	}
}

// Child names the process that the step runs or schedules, if it does.
func (s *Step) Child() string {
	if parent, ok := s.Kind.(interface{ ChildName() string }); ok {
		return parent.ChildName()
	}
	return ""
}

func (s *Step) unkeyed() bool {
	_, ok := s.Kind.(steps.Unkeyed)
	return ok
}

// Guarded reports whether only a person may have the step done again when its outcome is unknown.
func (s *Step) Guarded() bool {
	return s.Effect() == steps.Changes && (s.OnInterrupt == "fail" || s.OnInterrupt == "" && s.unkeyed())
}

// RetryDelay says whether another attempt follows some failed ones, and after how long.
func (s *Step) RetryDelay(attempts int, failure *steps.Failure) (delay time.Duration, again bool) {
	if s.Retry == nil || attempts >= s.Retry.Attempts || !failure.Retryable || failure.Unknown && s.unkeyed() && s.Guarded() {
		return 0, false
	}
	grown := float64(s.Retry.Delay) * math.Pow(float64(s.Retry.Backoff), float64(attempts-1))
	return max(time.Duration(min(grown, float64(maxBackoff))), time.Duration(s.Retry.Delay), failure.RetryAfter), true
}

// Retry says how a step is tried again.
type Retry struct {
	Attempts int    `field:"attempts" default:"3" min:"1" max:"1000" doc:"Attempts in all"`
	Delay    Pause  `field:"delay" default:"1s" doc:"The wait before the second attempt"`
	Backoff  Factor `field:"backoff" default:"1" doc:"Each further wait is this many times the last"`
}

// Pause is a duration that may be zero.
type Pause time.Duration

// UnmarshalText reads a duration such as 30s.
func (p *Pause) UnmarshalText(text []byte) error {
	if string(text) == "0" {
		return nil
	}
	length, err := expression.ParseDuration(string(text))
	if err != nil || length < 0 {
		return errors.New("the delay must be a duration, such as 500ms, 30s, 15m or 2h")
	}
	*p = Pause(length)
	return nil
}

// Factor is how a delay grows.
type Factor float64

// UnmarshalText reads a number, or the words that other tools use for 1 and 2.
func (f *Factor) UnmarshalText(text []byte) error {
	named := map[string]string{"fixed": "1", "constant": "1", "exponential": "2"}
	factor, err := strconv.ParseFloat(cmp.Or(named[strings.ToLower(string(text))], string(text)), 64)
	if valid := err == nil && factor >= 1 && factor <= 100; !valid {
		return errors.New(`"backoff" must be a number from 1 to 100; 2 doubles the delay each time`)
	}
	*f = Factor(factor)
	return nil
}

// Cost is what an attempt costs: a number, or a template that gives one.
type Cost struct {
	Fixed    money.Amount
	Template expression.Template
}

// UnmarshalText reads either.
func (c *Cost) UnmarshalText(text []byte) error {
	if strings.Contains(string(text), "{{") {
		return c.Template.UnmarshalText(text)
	}
	return c.Fixed.UnmarshalText(text)
}

// IsZero reports whether the step is free.
func (c Cost) IsZero() bool { return c.Fixed == 0 && c.Template.IsZero() }

// References lists what the template names.
func (c Cost) References() []expression.Reference { return c.Template.References() }

// For works out the cost for one record.
func (c Cost) For(scope *expression.Scope) (money.Amount, error) {
	if c.Template.IsZero() {
		return c.Fixed, nil
	}
	text, err := c.Template.Render(scope)
	if err != nil {
		return 0, err
	}
	number, err := expression.ParseNumber(text)
	if err != nil {
		return 0, err
	}
	return money.Of(number)
}
