package catalog

import (
	"context"
	"slices"

	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/report"
)

// ReportContext gives a report its findings and connections, whose addresses only editors get.
// The version, schedules and triggers are the caller's to add.
func (c *Catalog) ReportContext(ctx context.Context, actor accounts.Actor, process *definition.Process) (found report.Context, err error) {
	for _, need := range process.Needs() {
		row, err := c.store.Read(ctx).Connection(need.Name)
		if fault.CodeOf(err) == fault.NotFound || slices.ContainsFunc(found.Connections, func(c report.Connection) bool { return c.Name == need.Name }) {
			continue
		}
		if err != nil {
			return found, err
		}
		shown := c.show(row, nil)
		if actor.Require(accounts.Editor, "seeing connections") != nil {
			shown.Address = ""
		}
		found.Connections = append(found.Connections, report.Connection{Name: shown.Name, Type: shown.Type, Address: shown.Address, RateLimit: shown.RateLimit})
	}
	found.Findings, err = c.Audit(ctx, process)
	return found, err
}
