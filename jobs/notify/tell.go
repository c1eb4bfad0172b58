package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// foldBatch keeps a transaction short.
const foldBatch = 256

// teller turns one process's troubles into notices, within a transaction that has them locked.
type teller struct {
	tx       *models.Tx
	audience audience
	wording
	notices []models.Notice
}

// about runs a change to a process's troubles. The notices commit with it, so each is made once however many workers try.
func (n *Notifier) about(ctx context.Context, process string, change func(*teller) error) error {
	audience, err := n.audienceOf(ctx, process)
	if err != nil {
		return err
	}
	return n.Store.Write(ctx, func(tx *models.Tx) (err error) {
		if err := tx.LockTroubles(); err != nil {
			return err
		}
		t := &teller{tx: tx, audience: audience}
		if t.wording, err = wordingFor(tx.Reader, process); err != nil {
			return err
		}
		if err := change(t); err != nil {
			return err
		}
		return tx.AddNotices(t.notices)
	})
}

// foldAll gives each process a batch in turn, so that a flood in one holds up no other, until none is left or a tick has passed.
func (n *Notifier) foldAll(ctx context.Context) error {
	for began := time.Now(); time.Since(began) < n.Tick; {
		processes, err := n.Store.Read(ctx).ProcessesToFold(n.Now())
		for _, process := range processes {
			if failure := n.about(ctx, process, (*teller).foldEvents); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", process, failure))
			}
			if ctx.Err() != nil {
				break
			}
		}
		if err != nil || len(processes) == 0 {
			return err
		}
	}
	return nil
}

func (t *teller) foldEvents() error {
	events, err := t.tx.EventsToFold(t.process.Name, foldBatch)
	if err != nil {
		return err
	}
	for _, next := range merge(events) {
		trouble, err := t.tx.Trouble(t.process.Name, next.topic())
		if err != nil {
			return err
		}
		if err := t.add(trouble, next); err != nil {
			return err
		}
	}
	if err := t.tx.DeleteEvents(events); err != nil {
		return err
	}
	return t.tellDue()
}

// add folds an item into its trouble, and tells of that if it is due.
func (t *teller) add(trouble models.Trouble, next item) error {
	now := t.tx.Now()
	if endsWithSuccess(next.Facts) && !trouble.Unresolved {
		// Sent late, it would be the last word.
		stale := models.NoticeFilter{Process: t.process.Name, Event: status.EventRecovered, Statuses: models.Undelivered()}
		if err := t.tx.DropNotices(stale, "the process was in trouble again before this could be sent"); err != nil {
			return err
		}
	}
	if fold(&trouble, next, now); trouble.DueAt <= now {
		told(&trouble, now, t.tell(trouble, t.audience))
	}
	return t.tx.SaveTrouble(trouble)
}

// tellDue tells of the repeats whose pause is over.
func (t *teller) tellDue() error {
	troubles, err := t.tx.DueTroubles(t.process.Name, t.tx.Now(), foldBatch)
	if err != nil {
		return err
	}
	for _, trouble := range troubles {
		waits, err := t.stillWaits(trouble.Course.Latest)
		if err != nil {
			return err
		}
		var heard []string
		if waits {
			heard = t.tell(trouble, t.audience)
		}
		told(&trouble, t.tx.Now(), heard)
		if err := t.tx.SaveTrouble(trouble); err != nil {
			return err
		}
	}
	return nil
}

// stillWaits is false for an event that asked for a person who has come meanwhile.
func (t *teller) stillWaits(facts models.Facts) (bool, error) {
	switch name := t.process.Name; {
	case facts.Kind == status.EventApprovalRequested:
		open := models.ApprovalFilter{Process: name, Statuses: []status.Approval{status.ApprovalOpen}}
		page, err := t.tx.ApprovalsAsOf(t.tx.Now(), open, models.Paging{Limit: 1})
		return len(page.Items) > 0, err
	case facts.Kind == status.EventPaused:
		runs, err := t.tx.PausedRuns(name)
		return len(runs) > 0, err
	case facts.Kind == status.EventSpendLimit && facts.NextAt != 0:
		limited, err := t.tx.LimitedProcesses(name, spend.Waiting, t.tx.Now())
		return len(limited) > 0, err
	case facts.Kind == status.EventCycleStopped:
		cycles, err := t.tx.ShownCycles(name)
		return models.Standing{Cycles: cycles}.LiveCycles() < len(cycles), err
	default:
		return true, nil
	}
}

// tell makes a notice of a trouble for each of an audience that wants it, and returns their marks.
func (t *teller) tell(trouble models.Trouble, among audience) []string {
	course := trouble.Course
	events := []status.Event{course.Latest.Kind}
	if course.Latest.Failed {
		events = []status.Event{status.EventFailed, status.EventCycleStopped}
	}
	if course.Approver != "" {
		among = among.approver(course.Approver)
	}
	return t.post(among, t.trouble(trouble), events...)
}

// post makes one notice for each address that wants any of the events, under the first that it wants.
func (t *teller) post(among audience, content models.Content, events ...status.Event) (heard []string) {
	reached := map[string]bool{}
	for _, event := range events {
		for _, to := range among {
			if !to.events.Has(event) {
				continue
			}
			if heard = append(heard, to.marks()...); !reached[to.place] {
				reached[to.place] = true
				t.notices = append(t.notices, to.addressed(models.Notice{
					ID: models.NewID(), Process: t.process.Name, Event: event, Content: content,
					Status: status.NoticePending, MadeAt: t.tx.Now(), DueAt: t.tx.Now(),
				}))
			}
		}
	}
	return heard
}
