// Package steps owns what each kind of step does to one record. A kind is a
// config struct, whose tags package definition reads, and a line in Kinds.
package steps

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// Kinds returns an empty config of each kind, by its name in the process file.
func Kinds() map[string]Kind {
	return map[string]Kind{
		"http":    new(HTTP),
		"set":     new(Set),
		"filter":  new(Filter),
		"log":     new(Log),
		"fail":    new(Fail),
		"sql":     new(SQL),
		"email":   new(Email),
		"export":  new(Export),
		"command": new(Command),

		"wait":             new(Wait),
		"approval":         new(Approval),
		"run_process":      new(RunProcess),
		"schedule_process": new(ScheduleProcess),
	}
}

// Effect is how far a step reaches.
type Effect int

// The effects.
const (
	Pure    Effect = iota // touches nothing outside
	Reads                 // can be repeated without harm
	Changes               // must not be repeated once recorded
)

// Kind is a step's config. Records share it, so Run is safe for concurrent use.
type Kind interface {
	Effect() Effect
	// Run makes one attempt, within ctx's deadline. The output is plain data, and may come with an error.
	Run(ctx context.Context, call *Call) (output any, err error)
}

// Unkeyed is a Kind whose changes carry no key, so that doing one again would do it twice.
type Unkeyed interface{ Unkeyed() }

// Previewer is a Kind that can say, in a dry run, what it would have sent. It fails where the real step would before sending,
// and its output then means nothing.
type Previewer interface {
	Preview(ctx context.Context, call *Call) (any, error)
}

// Silent is a Kind that has no output.
type Silent interface{ Silent() }

// Gate is a Kind that is there to decide whether later steps run.
type Gate interface{ Gate() }

// Foreseeable is a Previewer whose preview holds all that its output would, so later steps can go on with it.
type Foreseeable interface{ Foreseeable() }

// Slow is a Kind that needs longer than the usual timeout.
type Slow interface{ Timeout() time.Duration }

// Conditional is a Kind that needs a setting. Its error fails the run before any step.
type Conditional interface{ Ready(*connect.Env) error }

// Outcome is one of the run's records as `after` sees it, with secrets masked.
type Outcome struct {
	Input              any
	Steps              map[string]any
	Key, Status, Error string
}

// Call is what a step gets for one record.
type Call struct {
	Scope *expression.Scope
	Env   *connect.Env
	// Key is sent as Idempotency-Key or in the Message-ID. It is empty for a step that changes nothing.
	Key string
	// Hide has secrets masked in all that the record stores from here on.
	Hide func(secrets ...string)
	Log  func(message string)
	Desk Desk
	// Records streams the run's records in source order. It is nil outside `after`.
	Records iter.Seq2[Outcome, error]
	// StepIDs are the steps whose outputs those records can have.
	StepIDs []string
}

// ErrFiltered ends a record as skipped.
var ErrFiltered = errors.New("the record was filtered out")

// Failure is an error from outside. Any other error of a step had no effect and would recur.
type Failure struct {
	Err        error
	Retryable  bool
	RetryAfter time.Duration
	// Unknown means the request may have taken effect.
	Unknown bool
}

func (f *Failure) Error() string { return f.Err.Error() }

func (f *Failure) Unwrap() error { return f.Err }

// pure is embedded by the kinds that touch nothing outside.
type pure struct{}

// Effect is Pure.
func (pure) Effect() Effect { return Pure }

type silent struct{}

func (silent) Silent() {}

type gate struct{}

func (gate) Gate() {}
