package catalog

import (
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/definition"
)

// Publish makes a process's draft its newest version. It starts nothing and
// moves no job. A draft that has not changed makes no new version.
func (c *Catalog) Publish(ctx context.Context, actor accounts.Actor, name string) (models.Process, error) {
	if err := actor.Require(accounts.Editor, "publishing"); err != nil {
		return models.Process{}, err
	}
	return models.Change(ctx, c.store, func(tx *models.Tx) (models.Process, error) {
		process, err := tx.LockProcess(name)
		if err != nil || !process.DraftChanged {
			return process, err
		}
		draft, err := tx.Draft(name)
		if err != nil {
			return process, err
		}
		parsed, err := definition.Parse(draft.Source)
		if err != nil {
			return process, err
		}
		process.Version++
		process.Title, process.DraftChanged = parsed.Title, false
		process.Period, process.ContinueOnFailure = parsed.Schedule.Period(), parsed.Schedule.ContinueOnFailure
		err = tx.AddVersion(models.Version{
			Process: name, Number: process.Version, PublishedAt: tx.Now(), PublishedBy: actor.Name, Source: draft.Source,
		})
		if err != nil {
			return process, err
		}
		return process, tx.SaveProcess(process)
	})
}
