package steps

import (
	"context"

	"github.com/baton/baton/processes/expression"
)

// Set computes named values for later steps.
type Set struct {
	pure
	Values expression.Fields `field:",whole" doc:"Names and their values"`
}

// Run gives the values.
func (s *Set) Run(_ context.Context, call *Call) (any, error) {
	values, err := s.Values.Eval(call.Scope)
	if err != nil {
		return nil, err
	}
	return values, nil
}
