package steps

import (
	"context"
	"errors"
)

// Email is the email step.
type Email struct {
	Connection string `field:"connection"`
}

// Effect is Changes.
func (*Email) Effect() Effect { return Changes }

// Run makes one attempt.
func (*Email) Run(context.Context, *Call) (any, error) { return nil, errors.ErrUnsupported }
