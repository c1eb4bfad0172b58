package notify

import (
	"context"
	"errors"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// findRecoveries looks for a success after each trouble, so that a run which succeeds does not have to look for troubles.
func (n *Notifier) findRecoveries(ctx context.Context) error {
	read := n.Store.Read(ctx)
	successes, failures := read.SuccessesAfterTrouble()
	for _, success := range successes {
		ended, err := endedBy(read, success, n.Now())
		if len(ended) > 0 {
			err = n.about(ctx, success.Process, func(t *teller) error { return t.recover(success) })
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// endedBy returns a process's unresolved troubles if a success has ended them all, and Needs attention shows none of them.
func endedBy(r models.Reader, success models.Run, now models.Instant) ([]models.Trouble, error) {
	troubles, err := r.UnresolvedTroubles(success.Process)
	if err != nil {
		return nil, err
	}
	for _, trouble := range troubles {
		// A run that was under way when another failed shows nothing. A stall or a missed slot is over when its run is.
		kind, later := trouble.Course.Latest.Kind, success.StartedAt >= trouble.LastAt
		if !later && kind != status.EventStalled && kind != status.EventSlotMissed || now < calmAt(trouble) {
			return nil, nil
		}
	}
	var left Troubles
	if err := left.read(r, success.Process, now); err != nil || left.any() {
		return nil, err
	}
	// A Requeue or Resume takes its run off Needs attention before it has shown anything. If it fails meanwhile, its event is found next.
	if mending, err := r.Mending(success.Process); err != nil || mending {
		return nil, err
	}
	if unfolded, err := r.EventsToFold(success.Process, 1); err != nil || len(unfolded) > 0 {
		return nil, err
	}
	return troubles, nil
}

func (t *teller) recover(success models.Run) error {
	troubles, err := endedBy(t.tx.Reader, success, t.tx.Now())
	if err != nil || len(troubles) == 0 {
		return err
	}
	// The recovery gives the count of what was folded. Those who will not get it hear that now.
	others := t.audience.without(status.EventRecovered)
	var heard []string
	for _, trouble := range troubles {
		if heard = append(heard, trouble.Course.Heard...); trouble.Course.Untold > 0 {
			t.tell(trouble, others)
		}
	}
	listeners := slices.DeleteFunc(slices.Clone(t.audience), func(to target) bool {
		asksForTrouble := slices.ContainsFunc(append(lastingEvents(), status.EventCycleStopped), to.events.Has)
		return asksForTrouble && !slices.ContainsFunc(to.marks(), func(mark string) bool { return slices.Contains(heard, mark) })
	})
	next, err := t.tx.NextCycleJob(success.Process)
	if err != nil {
		return err
	}
	t.post(listeners, t.recovery(troubles, success, next), status.EventRecovered)
	for _, trouble := range troubles {
		resolve(&trouble)
		if err := t.tx.SaveTrouble(trouble); err != nil {
			return err
		}
	}
	return nil
}
