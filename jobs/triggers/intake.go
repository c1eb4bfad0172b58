package triggers

import (
	"bytes"
	"context"
	"sync"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

const (
	// groupSize and groupBytes keep a transaction short. A larger payload has one to itself.
	groupSize  = 256
	groupBytes = 1 << 20
	// sharedWriters is how many transactions a server has open for one webhook, on a store that takes several at once.
	sharedWriters = 4
)

// delivery is a request that has passed its webhook's checks.
type delivery struct {
	hook               models.StoredTrigger
	event              models.TriggerEvent
	payload, uniqueKey []byte
	// waiting ends when the sender is no longer waiting for an answer.
	waiting  context.Context
	answered chan answer
}

type answer struct {
	job models.Job
	err error
}

// intake is the group commit of deliveries. A writer takes whatever waits for one webhook and stores it in one
// transaction; it never waits for more. Its locks are shared, so neither servers nor webhooks queue behind one another.
type intake struct {
	store *models.Store
	mu    sync.Mutex
	// lines has the webhooks that have a writer at work.
	lines map[models.ID]*line
}

type line struct {
	waiting []*delivery
	writers int
}

// submit returns a delivery's job once it is durable.
func (in *intake) submit(ctx context.Context, d *delivery) (models.Job, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	d.waiting, d.answered = ctx, make(chan answer, 1)
	in.mu.Lock()
	l := in.lines[d.hook.ID]
	if l == nil {
		l = new(line)
		in.lines[d.hook.ID] = l
	}
	l.waiting = append(l.waiting, d)
	if l.writers == 0 || l.writers < sharedWriters && !in.store.Exclusive() {
		l.writers++
		go in.drain(d.hook.ID, l)
	}
	in.mu.Unlock()
	select {
	case a := <-d.answered:
		return a.job, a.err
	case <-ctx.Done():
		return models.Job{}, fault.Errorf(fault.Unavailable, "storing a webhook's event: %w", ctx.Err())
	}
}

func (in *intake) drain(hook models.ID, l *line) {
	for group := in.next(hook, l); len(group) > 0; group = in.next(hook, l) {
		answers, err := in.write(group)
		for i, d := range group {
			if err != nil {
				d.answered <- answer{err: err}
			} else {
				d.answered <- answers[i]
			}
		}
	}
}

// next takes a group from the line, or ends the writer. It drops those whose senders have given up, and will send again.
func (in *intake) next(hook models.ID, l *line) (group []*delivery) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for size := 0; len(l.waiting) > 0 && len(group) < groupSize; l.waiting[0], l.waiting = nil, l.waiting[1:] {
		d := l.waiting[0]
		if size += len(d.payload); size > groupBytes && len(group) > 0 {
			break
		}
		if d.waiting.Err() == nil {
			group = append(group, d)
		}
	}
	if len(group) == 0 {
		if l.writers--; l.writers == 0 {
			delete(in.lines, hook)
		}
	}
	return group
}

// write tries again when another writer has stored one of the keys meanwhile, and once when the store seems to
// have failed. It may have committed even so, and a sender without a key would then get a second run.
func (in *intake) write(group []*delivery) ([]answer, error) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTime)
	defer cancel()
	for tries, failed := 0, false; ; tries++ {
		answers, err := models.Change(ctx, in.store, func(tx *models.Tx) ([]answer, error) { return accept(tx, group) })
		switch code := fault.CodeOf(err); {
		case code == fault.NotFound:
			return nil, errUnknown
		case code == fault.Conflict && tries <= len(group):
		case code == fault.Conflict:
			return nil, fault.Errorf(fault.Unavailable, "storing a webhook's event: %w", err)
		case code == fault.Unavailable && !failed:
			failed = true
		default:
			return answers, err
		}
	}
}

// accept stores the deliveries that are new. It rereads the webhook, so none gets in after a renewal or a switching off.
func accept(tx *models.Tx, group []*delivery) ([]answer, error) {
	process, err := tx.HoldProcess(group[0].hook.Process)
	if err != nil {
		return nil, err
	}
	hook, err := tx.HoldTrigger(group[0].hook.ID)
	if err != nil {
		return nil, err
	}
	known, err := earlier(tx, group)
	if err != nil {
		return nil, err
	}
	answers := make([]answer, len(group))
	var fresh []models.Fired
	for i, d := range group {
		switch fired, repeated := known[string(d.uniqueKey)]; {
		case !bytes.Equal(hook.TokenDigest, d.hook.TokenDigest):
			answers[i].err = errUnknown
		case repeated && !bytes.Equal(fired.Digest, d.event.Digest):
			answers[i].err = fault.Errorf(fault.Conflict, "the %s %q came before with another body, and made job %s; a new event needs a new key",
				hook.KeyHeader, d.event.Name, fired.JobID)
		case repeated:
			answers[i].job = fired.Job
		case !hook.Active:
			answers[i].err = errOff
		default:
			fired = fire(tx, process, hook, d.event, d.payload)
			fired.Job.UniqueKey = d.uniqueKey
			known[string(d.uniqueKey)], fresh, answers[i].job = fired, append(fresh, fired), fired.Job
		}
	}
	return answers, tx.AddFired(fresh)
}

// earlier finds the events that are stored under the group's unique keys.
func earlier(tx *models.Tx, group []*delivery) (map[string]models.Fired, error) {
	keys := make([][]byte, len(group))
	for i, d := range group {
		keys[i] = d.uniqueKey
	}
	found, err := tx.FiredFor(keys)
	known := make(map[string]models.Fired, len(group))
	for _, fired := range found {
		known[string(fired.Job.UniqueKey)] = fired
	}
	return known, err
}
