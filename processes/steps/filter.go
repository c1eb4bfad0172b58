package steps

import (
	"context"

	"github.com/baton/baton/processes/expression"
)

// Filter lets only some records go on.
type Filter struct {
	pure
	silent
	gate
	Condition expression.Expr `field:",whole" doc:"False ends the record as skipped"`
}

// Run returns ErrFiltered when the condition is false.
func (f *Filter) Run(_ context.Context, call *Call) (any, error) {
	keep, err := f.Condition.Bool(call.Scope)
	if err == nil && !keep {
		err = ErrFiltered
	}
	return nil, err
}
