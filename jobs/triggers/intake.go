package triggers

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// A payload over smallPayload has a transaction to itself, which keeps shared ones short.
const smallPayload = 64 << 10

var errNotStored = fault.Errorf(fault.Unavailable, "a webhook's event was not stored in time")

// delivery is a request to a webhook.
type delivery struct {
	// waiting ends when the sender is no longer waiting for the store.
	waiting            context.Context
	tokenDigest        []byte
	hook               models.StoredTrigger
	event              models.TriggerEvent
	payload, uniqueKey []byte
	answer
}

type answer struct {
	job models.Job
	err error
}

// intake lets the deliveries that come together share one query for their webhooks, and those of one webhook
// share a commit. That takes only shared locks, so neither servers nor webhooks queue behind one another.
type intake struct {
	store   *models.Store
	lookups models.Convoy[*delivery]
	// commits has a Convoy for each webhook, by id.
	commits sync.Map
}

// ride has a convoy serve a delivery. Those whose senders have given up by then, and will send again, are left out.
func (d *delivery) ride(ctx context.Context, convoy *models.Convoy[*delivery], serve func(context.Context, []*delivery)) error {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	d.waiting, d.err = ctx, errNotStored
	convoy.Join(d, func(group []*delivery) {
		ctx, cancel := context.WithTimeout(context.Background(), storeTime)
		defer cancel()
		if group = slices.DeleteFunc(group, func(d *delivery) bool { return d.waiting.Err() != nil }); len(group) > 0 {
			serve(ctx, group)
		}
	})
	return d.err
}

// find fills in a delivery's webhook.
func (in *intake) find(ctx context.Context, d *delivery) error {
	return d.ride(ctx, &in.lookups, func(ctx context.Context, group []*delivery) {
		digests := make([][]byte, len(group))
		for i, d := range group {
			digests[i] = d.tokenDigest
		}
		hooks, err := in.store.Read(ctx).WebhooksOf(digests)
		for _, d := range group {
			if d.err = err; err == nil {
				d.hook, d.err = hookOf(hooks, d.tokenDigest)
			}
		}
	})
}

func hookOf(hooks []models.StoredTrigger, tokenDigest []byte) (models.StoredTrigger, error) {
	for _, hook := range hooks {
		if bytes.Equal(hook.TokenDigest, tokenDigest) {
			return hook, nil
		}
	}
	return models.StoredTrigger{}, errUnknown
}

// submit gives a delivery its job, and returns once that is durable.
func (in *intake) submit(ctx context.Context, d *delivery) error {
	convoy := new(models.Convoy[*delivery])
	if len(d.payload) <= smallPayload {
		shared, _ := in.commits.LoadOrStore(d.hook.ID, convoy)
		convoy = shared.(*models.Convoy[*delivery])
	}
	return d.ride(ctx, convoy, func(ctx context.Context, group []*delivery) {
		answers, err := in.write(ctx, group)
		for i, d := range group {
			if d.err = err; err == nil {
				d.answer = answers[i]
			}
		}
	})
}

// write tries again when another writer has stored one of the keys meanwhile, and once when the store seems to
// have failed. It may have committed even so, and a sender without a key would then get a second run.
func (in *intake) write(ctx context.Context, group []*delivery) ([]answer, error) {
	for tries, failed := 0, false; ; tries++ {
		answers, err := models.Change(ctx, in.store, func(tx *models.Tx) ([]answer, error) { return accept(tx, group) })
		switch code := fault.CodeOf(err); {
		case code == fault.NotFound:
			return nil, errUnknown
		case code == fault.Conflict && tries <= len(group):
		case code == fault.Conflict:
			return nil, errNotStored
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
		case !bytes.Equal(hook.TokenDigest, d.tokenDigest):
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
