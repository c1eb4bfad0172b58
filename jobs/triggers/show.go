package triggers

import (
	"context"
	"fmt"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
)

// Shown is a trigger as someone may see it.
type Shown struct {
	models.StoredTrigger
	// URL is a webhook's. Whoever has it can start runs, so it is empty for those who may not manage triggers.
	URL string
	// Last is its newest event, or nil.
	Last *models.Fired
	models.WatchCounts
}

// Show adds to triggers how they are doing, and takes away their secrets.
func (t *Triggers) Show(ctx context.Context, actor accounts.Actor, triggers ...models.StoredTrigger) ([]Shown, error) {
	shown := make([]Shown, len(triggers))
	for i, trigger := range triggers {
		s, read := &shown[i], t.Store.Read(ctx)
		s.StoredTrigger, s.TokenDigest, s.SealedToken, s.SealedSecret = trigger, nil, nil, nil
		events, err := read.Events(trigger.ID, models.Paging{Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(events.Items) > 0 {
			s.Last = &events.Items[0]
		}
		if trigger.Type == models.FolderTrigger {
			if s.WatchCounts, err = read.WatchCounts(trigger.ID); err != nil {
				return nil, err
			}
		} else if actor.Can(accounts.Editor) {
			token, err := t.Box.Open(trigger.SealedToken)
			if err != nil {
				return nil, fmt.Errorf("reading the URL of trigger %s: %w", trigger.ID, err)
			}
			s.URL = t.URL + HookPath + string(token)
		}
	}
	return shown, nil
}
