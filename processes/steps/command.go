package steps

import (
	"context"
	"errors"
)

// Command is the command step.
type Command struct {
	Connection string `field:"connection"`
}

// Effect is Changes.
func (*Command) Effect() Effect { return Changes }

// Run makes one attempt.
func (*Command) Run(context.Context, *Call) (any, error) { return nil, errors.ErrUnsupported }
