// Package notify tells people what needs them.
package notify

import (
	"context"

	"github.com/baton/baton/jobs"
)

// Notifier holds the commands and the loop.
type Notifier struct{ jobs.Parts }

// New returns one that has not started.
func New(parts jobs.Parts) *Notifier { return &Notifier{parts} }

// Run works until ctx ends.
func (*Notifier) Run(context.Context) {}
