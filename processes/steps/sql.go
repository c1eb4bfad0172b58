package steps

import (
	"context"
	"errors"
)

// SQL is the sql step.
type SQL struct {
	Connection string `field:"connection"`
}

// Effect is Changes.
func (*SQL) Effect() Effect { return Changes }

// Run makes one attempt.
func (*SQL) Run(context.Context, *Call) (any, error) { return nil, errors.ErrUnsupported }
