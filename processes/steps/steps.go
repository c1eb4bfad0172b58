// Package steps owns what each kind of step does to one record. A kind is a
// config struct, whose tags package definition reads, and a line in Kinds.
package steps

import (
	"context"
	"errors"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// Kinds returns an empty config of each kind, by its name in the process file.
func Kinds() map[string]Kind {
	return map[string]Kind{
		"http":   new(HTTP),
		"set":    new(Set),
		"filter": new(Filter),
		"log":    new(Log),
		"fail":   new(Fail),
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

// Call is what a step gets for one record.
type Call struct {
	Scope *expression.Scope
	Env   *connect.Env
	// Key is sent as Idempotency-Key. It is empty for a step that changes nothing.
	Key string
	Log func(message string)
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
