package catalog

import (
	"bytes"
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/definition"
)

// Edit is a new text for a process's draft.
type Edit struct {
	// Process must be the name in the file. When it is empty, the file decides.
	Process string
	Source  []byte
	// From, when set, is the draft revision that the text was made from: 0 for a
	// new process. If the draft has moved on since, saving is a conflict.
	From *int
	// Publish publishes this very text, with no room for another save in between.
	Publish bool
}

// SaveDraft checks a process file and stores it as its process's draft, making the process if it is new.
func (c *Catalog) SaveDraft(ctx context.Context, actor accounts.Actor, edit Edit) (models.Draft, error) {
	if err := actor.Require(accounts.Editor, "editing a process"); err != nil {
		return models.Draft{}, err
	}
	parsed, err := edit.Check()
	if err != nil {
		return models.Draft{}, err
	}
	return c.saveDraft(ctx, actor, edit, parsed)
}

// Check parses the text, and sees that it is of its process.
func (e Edit) Check() (*definition.Process, error) {
	parsed, err := definition.Parse(e.Source)
	if err == nil && e.Process != "" && e.Process != parsed.Name {
		return nil, fault.Errorf(fault.Invalid, "the file says name: %s, but this process is %q; a process keeps its name", parsed.Name, e.Process)
	}
	return parsed, err
}

func (c *Catalog) saveDraft(ctx context.Context, actor accounts.Actor, edit Edit, parsed *definition.Process) (models.Draft, error) {
	return models.Change(ctx, c.store, func(tx *models.Tx) (draft models.Draft, err error) {
		if err := tx.EnsureProcess(parsed.Name); err != nil {
			return draft, err
		}
		process, err := tx.LockProcess(parsed.Name)
		if err != nil {
			return draft, err
		}
		old, err := tx.Draft(process.Name)
		if err != nil && fault.CodeOf(err) != fault.NotFound {
			return draft, err
		}
		if err := edit.follows(old); err != nil {
			return draft, err
		}
		if err := noteDraft(tx, process, parsed, edit.Source); err != nil {
			return draft, err
		}
		draft = models.Draft{Process: process.Name, Revision: old.Revision + 1, SavedAt: tx.Now(), SavedBy: actor.Name, Source: edit.Source}
		if err := tx.DeleteSketch(process.Name); err != nil {
			return draft, err
		}
		if err := tx.SaveDraft(draft); err != nil || !edit.Publish {
			return draft, err
		}
		_, err = publish(tx, actor, draft, parsed)
		return draft, err
	})
}

func (e Edit) follows(old models.Draft) error {
	switch {
	case e.From == nil || *e.From == old.Revision:
		return nil
	case *e.From == 0:
		return fault.Errorf(fault.Conflict, "there is a process named %q already; choose another name", old.Process)
	default:
		return fault.Errorf(fault.Conflict, "%s saved this draft while you were editing it", old.SavedBy)
	}
}

func noteDraft(tx *models.Tx, process models.Process, parsed *definition.Process, source []byte) error {
	process.DraftChanged = true
	if process.Version == 0 {
		process.Title = parsed.Title
	} else {
		published, err := tx.Version(process.Name, process.Version)
		if err != nil {
			return err
		}
		process.DraftChanged = !bytes.Equal(published.Source, source)
	}
	return tx.SaveProcess(process)
}
