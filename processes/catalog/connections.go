package catalog

import (
	"context"

	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/connect"
)

// Resolve returns the connections that a process needs, with their secrets.
// One that is missing, or of another type, is an Invalid error.
func (c *Catalog) Resolve(_ context.Context, needs []connect.Need) ([]*connect.Connection, error) {
	for _, need := range needs {
		return nil, fault.Errorf(fault.Invalid, "there is no connection %q", need.Name)
	}
	return nil, nil
}
