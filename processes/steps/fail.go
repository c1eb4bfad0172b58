package steps

import (
	"cmp"
	"context"
	"errors"

	"github.com/baton/baton/processes/expression"
)

// Fail fails the record on purpose.
type Fail struct {
	pure
	silent
	gate
	Message expression.Template `field:",whole" doc:"The error that the record shows"`
}

// Run returns the message as an error.
func (f *Fail) Run(_ context.Context, call *Call) (any, error) {
	message, err := f.Message.Render(call.Scope)
	if err != nil {
		return nil, err
	}
	return nil, errors.New(cmp.Or(expression.Excerpt(message, 2000), "failed with an empty message"))
}
