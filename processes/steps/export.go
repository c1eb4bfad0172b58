package steps

import (
	"context"
	"errors"
)

// Export is the export step.
type Export struct {
	Connection string `field:"connection"`
}

// Effect is Changes.
func (*Export) Effect() Effect { return Changes }

// Run makes one attempt.
func (*Export) Run(context.Context, *Call) (any, error) { return nil, errors.ErrUnsupported }
