package catalog

import (
	"context"
	"slices"

	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/definition"
)

// Published returns a process's newest version, or nil if there is no such process or it has none.
func (c *Catalog) Published(ctx context.Context, name string) (*definition.Process, error) {
	process, err := c.store.Read(ctx).Process(name)
	if fault.CodeOf(err) == fault.NotFound || err == nil && process.Version == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return c.Definition(ctx, name, process.Version)
}

// Costs reports whether a run of a process can book a cost, by its own steps or by those of any process that it starts.
func (c *Catalog) Costs(ctx context.Context, name string) (bool, error) {
	for family, i := []string{name}, 0; i < len(family); i++ {
		process, err := c.Published(ctx, family[i])
		if err != nil {
			return false, err
		}
		if process == nil {
			continue
		}
		for _, step := range process.All() {
			if step.Disabled {
				continue
			}
			if !step.Cost.IsZero() {
				return true, nil
			}
			if child := step.Child(); child != "" && !slices.Contains(family, child) {
				family = append(family, child)
			}
		}
	}
	return false, nil
}
