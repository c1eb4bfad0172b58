package engine

import "github.com/baton/baton/processes/sources"

// ledger returns the run's record of its files.
func (o *owner) ledger() sources.Ledger { return nil }
