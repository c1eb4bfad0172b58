package connect

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/baton/baton/processes/expression"
)

const (
	// catchUp is how far behind its turns a busy connection may fall and still make up for it.
	// Without it, timers that fire a millisecond late would halve a limit of 1000/s.
	catchUp = 5 * time.Millisecond
	// askAgain is the pause before a Limiter that is away is asked again.
	askAgain = 250 * time.Millisecond
)

var rateForm = regexp.MustCompile(`^([1-9]\d{0,8})/([1-9]\d{0,4})?(s|m|h|d|sec|min|(?:second|minute|hour|day)s?)$`)

// Limiter hands out turns to all workers alike.
type Limiter interface {
	// Book takes the next turn under a key and says how long it is until then. A turn comes
	// gap after the one before it, and no earlier than catchUp before now.
	Book(ctx context.Context, key string, gap, catchUp time.Duration) (wait time.Duration, err error)
}

// rate is a limit as a pace. It is zero for no limit.
type rate struct {
	gap time.Duration
	// margin is added to each window, since requests take unequal times to reach the server that counts them.
	margin time.Duration
}

func parseRate(text string) (rate, error) {
	if text == "" {
		return rate{}, nil
	}
	if parts := rateForm.FindStringSubmatch(strings.ReplaceAll(strings.ToLower(text), " ", "")); parts != nil {
		count, _ := strconv.Atoi(parts[1]) // the form allows only digits
		if window, err := expression.ParseDuration(cmp.Or(parts[2], "1") + parts[3][:1]); err == nil && window <= 366*24*time.Hour {
			margin := min(window/20, time.Second)
			return rate{gap: (window+margin)/time.Duration(count) + 1, margin: margin}, nil
		}
	}
	return rate{}, errors.New(`"rate_limit" must read like 10/s, 100/m, 1000/h, 5000/d or 5/10s`)
}

// pacer spaces a worker's uses of one connection evenly. They queue for it in order, and only
// the first in the queue looks at the clock or asks the Limiter.
type pacer struct {
	rate
	key string
	// Work that has not begun passes the lobby first, so it holds at most one place in the queue.
	lobby, queue chan struct{}
	// next is this worker's own pace, which also holds when the Limiter has forgotten its turns.
	next time.Time
	// booked is a turn from the Limiter that is not used yet. If its waiter gives up, the next one has it.
	booked time.Time
}

// Close is for Pooled; a pacer holds nothing open.
func (*pacer) Close() error { return nil }

func newPacer(key string, limit rate) *pacer {
	return &pacer{rate: limit, key: key, lobby: make(chan struct{}, 1), queue: make(chan struct{}, 1)}
}

func inTurn(ctx context.Context, place chan struct{}, do func() error) error {
	select {
	case place <- struct{}{}:
		defer func() { <-place }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *pacer) wait(ctx context.Context, e *Env) error {
	return inTurn(ctx, p.lobby, func() error { return p.take(ctx, e) })
}

type restKey struct{}

// WithRest has rest called before each wait for a turn under ctx, and what it returns called after,
// so that a timer on the server's silence does not count those that Send makes.
func WithRest(ctx context.Context, rest func() (resume func())) context.Context {
	return context.WithValue(ctx, restKey{}, rest)
}

func (p *pacer) take(ctx context.Context, e *Env) error {
	if rest, ok := ctx.Value(restKey{}).(func() func()); ok {
		defer rest()()
	}
	return inTurn(ctx, p.queue, func() error { return p.pace(ctx, e) })
}

func (p *pacer) pace(ctx context.Context, e *Env) error {
	if err := e.sleepUntil(ctx, p.next); err != nil {
		return err
	}
	if e.Limiter != nil {
		if err := p.waitForOthers(ctx, e); err != nil {
			return err
		}
	}
	if earliest := e.Now().Add(-catchUp); p.next.Before(earliest) {
		p.next = earliest
	}
	p.next = p.next.Add(p.gap)
	return nil
}

// waitForOthers returns at a turn from the Limiter. While that is away nobody can know
// what the other workers use, so nothing goes out. A turn that was overslept is given up.
func (p *pacer) waitForOthers(ctx context.Context, e *Env) error {
	for {
		if p.booked.Before(e.Now()) {
			wait, err := e.Limiter.Book(ctx, p.key, p.gap, catchUp)
			if err != nil {
				if err := e.Sleep(ctx, askAgain); err != nil {
					return err
				}
				continue
			}
			p.booked = e.Now().Add(wait)
		}
		if err := e.sleepUntil(ctx, p.booked); err != nil {
			return err
		}
		if e.Now().Sub(p.booked) < p.margin/2 {
			p.booked = time.Time{}
			return nil
		}
	}
}

func (e *Env) sleepUntil(ctx context.Context, at time.Time) error {
	if wait := at.Sub(e.Now()); wait > 0 {
		return e.Sleep(ctx, wait)
	}
	return ctx.Err()
}
