// Package triggers starts runs from webhooks and watched folders.
package triggers

import (
	"context"

	"github.com/baton/baton/jobs"
)

// Triggers holds the commands and the loop.
type Triggers struct{ jobs.Parts }

// New returns one that has not started.
func New(parts jobs.Parts) *Triggers { return &Triggers{parts} }

// Run works until ctx ends.
func (*Triggers) Run(context.Context) {}
