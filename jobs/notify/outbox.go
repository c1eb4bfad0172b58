package notify

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

const (
	// lease is how long a notice stays with the worker that took it. If that has died, another sends it then.
	lease = 2 * sendTime

	// The delay after a failed try grows by half each time, from the first to the longest.
	firstDelay, longestDelay = 2 * time.Second, 30 * time.Minute
	// A notice is given up after giveUpAfter, which outlasts a long weekend, but not before leastTries.
	giveUpAfter = 5 * 24 * time.Hour
	leastTries  = 10

	// perConnection leaves half of a worker's sessions with a mail server to its steps.
	perConnection = 4
	// drainTicks is how long a shutdown waits for the notices in flight.
	drainTicks = 20
)

// outbox sends notices. Each recipient's go one after another, in a lane that waits for no other.
type outbox struct {
	*Notifier
	// sending outlasts the worker's context, so that a shutdown repeats nothing.
	sending context.Context
	cutOff  context.CancelFunc
	lanes   sync.WaitGroup
	// busy holds the lanes that this worker is on. turns, by connection, is the dispatching loop's own.
	busy  sync.Map
	turns map[string]chan struct{}
}

func newOutbox(n *Notifier) *outbox {
	o := &outbox{Notifier: n, turns: map[string]chan struct{}{}}
	o.sending, o.cutOff = context.WithCancel(context.Background())
	return o
}

func (o *outbox) drain() {
	defer o.cutOff()
	defer time.AfterFunc(drainTicks*o.Tick, o.cutOff).Stop()
	o.lanes.Wait()
}

// dispatch starts on each lane that has a notice due.
func (o *outbox) dispatch(ctx context.Context) error {
	return jobs.Within(ctx, storeTime, func(try context.Context) error {
		due, err := o.Store.Read(try).DueLanes(o.Now())
		for _, lane := range due {
			if _, busy := o.busy.LoadOrStore(lane.Lane, true); !busy {
				turns := o.turnsOf(lane.Connection)
				o.lanes.Go(func() {
					defer o.busy.Delete(lane.Lane)
					o.work(ctx, lane.Lane, turns)
				})
			}
		}
		return err
	})
}

func (o *outbox) turnsOf(connection string) chan struct{} {
	turns := o.turns[connection]
	if turns == nil {
		if turns = make(chan struct{}, perConnection); connection != "" {
			o.turns[connection] = turns
		}
	}
	return turns
}

func (o *outbox) work(ctx context.Context, lane string, turns chan struct{}) {
	for more := true; more; <-turns {
		select {
		case turns <- struct{}{}:
		case <-ctx.Done():
			return
		}
		var err error
		if more, err = o.sendNext(ctx, lane); err != nil && ctx.Err() == nil {
			o.Log.Warn("sending a notice", "error", err)
		}
	}
}

// sendNext tries a lane's oldest due notice, and reports whether to look for another.
func (o *outbox) sendNext(ctx context.Context, lane string) (more bool, err error) {
	try, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	notice, err := o.Store.Read(try).NextNotice(lane, o.Now())
	if err != nil || notice.ID.IsZero() {
		return false, err
	}
	audience, err := o.audienceOf(try, notice.Process)
	if err != nil {
		return false, err
	}
	claim, claimed := models.NewID(), false
	err = o.write(func(tx *models.Tx) (err error) {
		claimed, err = tx.ClaimNotice(notice, claim, tx.Now().Add(lease))
		return err
	})
	if err != nil || !claimed {
		return false, err // the worker that has it goes on with the lane
	}
	notice.Claim, notice.Attempts = claim, notice.Attempts+1
	notice = o.try(audience, notice)
	err = o.write(func(tx *models.Tx) error {
		// One that gets through shows that the recipient is back, so the others need not sit out their delays.
		if notice.Status == status.NoticeSent {
			if err := tx.HurryNotices(models.NoticeFilter{Lane: notice.Lane, Statuses: []status.Notice{status.NoticePending}}); err != nil {
				return err
			}
		}
		return tx.SettleNotice(notice)
	})
	return err == nil, err
}

// try sends a claimed notice, and returns it as it stands then.
func (o *outbox) try(audience audience, notice models.Notice) models.Notice {
	to, listed := audience.find(notice)
	if !listed {
		notice.Status, notice.DueAt, notice.Error = status.NoticeDropped, models.Never, "the recipient was removed before this could be sent"
		return notice
	}
	notice = to.addressed(notice)
	refused := o.deliver(o.sending, to, notice)
	notice.TriedAt, notice.DueAt, notice.Error = o.Now(), models.Never, ""
	switch {
	case refused == nil:
		notice.Status = status.NoticeSent
		return notice
	case notice.TriedAt.Sub(notice.MadeAt) >= giveUpAfter && notice.Attempts >= leastTries:
		notice.Status = status.NoticeFailed
	default:
		notice.DueAt = notice.TriedAt.Add(max(delayAfter(notice.Attempts), refused.wait))
	}
	notice.Error = models.Message(refused.message)
	if notice.Attempts == 1 || notice.Status == status.NoticeFailed {
		o.Log.Warn("a notice could not be sent", "to", notice.Label, "process", notice.Process, "status", notice.Status, "error", notice.Error)
	}
	return notice
}

func delayAfter(attempts int) time.Duration {
	return time.Duration(min(float64(firstDelay)*math.Pow(1.5, float64(attempts-1)), float64(longestDelay)))
}

// write outlasts an outage of the store: a notice that was sent and not recorded would be sent again.
func (o *outbox) write(change func(*models.Tx) error) error {
	for {
		err := jobs.Within(o.sending, storeTime, func(ctx context.Context) error { return o.Store.Write(ctx, change) })
		if fault.CodeOf(err) != fault.Unavailable || !jobs.Sleep(o.sending, o.Tick) {
			return err
		}
	}
}
