package steps

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baton/baton/processes/expression"
)

const longestWait = 3653 * 24 * time.Hour

// Wait delays a record.
type Wait struct {
	inside
	silent
	For   expression.Template `field:"for" short:"" doc:"A duration, such as 30s, 15m, 2h or 7d"`
	Until expression.Template `field:"until" doc:"A time with its zone; one that has passed means no wait"`
}

// Validate finds what would fail for every record.
func (w *Wait) Validate() error {
	if w.For.IsZero() == w.Until.IsZero() {
		return errors.New(`a wait needs either "for" or "until"`)
	}
	if isFixed(w.For) && isFixed(w.Until) {
		_, err := w.end(&expression.Scope{Now: time.Now})
		return err
	}
	return nil
}

func isFixed(t expression.Template) bool {
	parts := t.Parts()
	return len(parts) == 0 || len(parts) == 1 && parts[0].Expr.IsZero()
}

// Effect is Reads: a later try of the record waits afresh.
func (*Wait) Effect() Effect { return Reads }

// Run parks the record until the time has come.
func (w *Wait) Run(_ context.Context, call *Call) (any, error) {
	end, err := w.end(call.Scope)
	if err != nil {
		return nil, err
	}
	return nil, call.Desk.WaitUntil(end)
}

// Preview gives {until}.
func (w *Wait) Preview(_ context.Context, call *Call) (any, error) {
	end, err := w.end(call.Scope)
	return map[string]any{"until": expression.Plain(end)}, err
}

func (w *Wait) end(scope *expression.Scope) (time.Time, error) {
	if w.For.IsZero() {
		return moment("until", w.Until, scope)
	}
	text, err := w.For.Render(scope)
	if err != nil {
		return time.Time{}, err
	}
	length, err := expression.ParseDuration(text)
	if err != nil || length > longestWait {
		return time.Time{}, fmt.Errorf(`"for" must be a duration of at most 10 years, such as 30s, 15m, 2h or 7d, not %q`, expression.Excerpt(text, 40))
	}
	return scope.Now().Add(length), nil
}

// moment works out a field that gives a time, or a duration from now.
func moment(field string, t expression.Template, scope *expression.Scope) (time.Time, error) {
	value, err := t.Eval(scope)
	if err != nil {
		return time.Time{}, err
	}
	now := scope.Now()
	at, err := expression.When(value, now)
	switch {
	case err != nil:
		return at, fmt.Errorf("%q: %w", field, err)
	case at.IsZero():
		return at, fmt.Errorf("%q is empty, where a time is due", field)
	case at.Sub(now) > longestWait:
		return at, fmt.Errorf("%q is %s, more than 10 years ahead", field, expression.Text(at))
	}
	return at, nil
}
