// Package notify tells people what needs them. An event commits with its cause. A worker folds it into
// its process's trouble of that kind, and when that is due to be told, puts a notice for each recipient
// in the outbox, from which any worker sends it. Survey finds the same troubles for Needs attention.
package notify

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
)

// The pauses of the slower loops, in ticks.
const (
	recoveryTicks = 6
	stallTicks    = 40
	tidyTicks     = 1200
)

const (
	// storeTime ends a try on a connection to the store that has gone silent.
	storeTime = 10 * time.Second

	keepNotices = 30 * 24 * time.Hour
	// A trouble is remembered for longer than its longest pause, and an unresolved one for longer than a yearly process takes.
	keepResolved, keepUnresolved = 48 * time.Hour, 400 * 24 * time.Hour
	tidyBatch                    = 512
)

// Notifier holds the commands and the loops.
type Notifier struct{ jobs.Parts }

// New returns one that has not started.
func New(parts jobs.Parts) *Notifier { return &Notifier{parts} }

// Run works until ctx ends and the notices in flight are recorded.
func (n *Notifier) Run(ctx context.Context) {
	out := newOutbox(n)
	defer out.drain()
	var loops sync.WaitGroup
	defer loops.Wait()
	every := func(ticks int, doing string, do func(context.Context) error) {
		loops.Go(func() {
			n.Every(ctx, time.Duration(ticks)*n.Tick, doing, func(ctx context.Context) error { return jobs.Within(ctx, storeTime, do) })
		})
	}
	every(recoveryTicks, "looking for processes that have recovered", n.findRecoveries)
	every(stallTicks, "looking for stalled cycles", n.findStalls)
	every(tidyTicks, "removing old notices", n.tidy)
	every(1, "making notices", func(try context.Context) error {
		backlog, err := n.Store.Read(try).Backlog(n.Now())
		if backlog.ToSend {
			err = out.dispatch(ctx)
		}
		if backlog.ToFold {
			err = errors.Join(err, n.foldAll(try), out.dispatch(ctx))
		}
		return err
	})
}

func (n *Notifier) tidy(ctx context.Context) error {
	now := n.Now()
	err := n.Store.Write(ctx, func(tx *models.Tx) error {
		if err := tx.LockTroubles(); err != nil {
			return err
		}
		if err := tx.ForgetTroubles(now.Add(-keepResolved), now.Add(-keepUnresolved)); err != nil {
			return err
		}
		return tx.ForgetHoldups()
	})
	for err == nil {
		var old []models.ID
		if old, err = n.Store.Read(ctx).OldNotices(now.Add(-keepNotices), tidyBatch); len(old) == 0 {
			break
		}
		err = n.Store.Write(ctx, func(tx *models.Tx) error { return tx.DeleteNotices(old) })
	}
	return err
}
