package catalog

import (
	"bytes"
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/definition"
)

// SaveWork stores an editor's text, which follows a revision: as the draft if it is sound, and otherwise as its sketch.
// Text that is stored already changes nothing and is no conflict, so a save whose answer was lost can be sent again.
func (c *Catalog) SaveWork(ctx context.Context, actor accounts.Actor, process, text string, from int) (models.Work, error) {
	if err := actor.Require(accounts.Editor, "editing a process"); err != nil {
		return models.Work{}, err
	}
	work, err := c.store.Read(ctx).Work(process)
	if err != nil || definition.Plain(work.Source) == text {
		return work, err
	}
	edit := Edit{Process: process, Source: []byte(text), From: &from}
	if bytes.Contains(work.Source, []byte("\r\n")) {
		edit.Source = bytes.ReplaceAll(edit.Source, []byte("\n"), []byte("\r\n"))
	}
	if len(edit.Source) > definition.MaxSize {
		return work, fault.Errorf(fault.Invalid, "the file is larger than the limit of 1 MiB")
	}
	if parsed, err := edit.Check(); err == nil {
		draft, err := c.saveDraft(ctx, actor, edit, parsed)
		return models.Work{Draft: draft}, err
	}
	return models.Change(ctx, c.store, func(tx *models.Tx) (models.Work, error) { return saveSketch(tx, actor, edit) })
}

func saveSketch(tx *models.Tx, actor accounts.Actor, edit Edit) (work models.Work, err error) {
	if _, err := tx.LockProcess(edit.Process); err != nil {
		return work, err
	}
	if work.Draft, err = tx.Draft(edit.Process); err != nil {
		return work, err
	}
	if err := edit.follows(work.Draft); err != nil {
		return work, err
	}
	work.Revision, work.SavedAt, work.SavedBy = work.Revision+1, tx.Now(), actor.Name
	if err := tx.SaveDraft(work.Draft); err != nil {
		return work, err
	}
	work.Source, work.Sketched = edit.Source, true
	return work, tx.SaveSketch(models.Sketch{Process: edit.Process, Source: edit.Source})
}
