// Package reuse lends out a bounded number of open sessions, and closes those that lie idle.
package reuse

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"
)

// Pool is safe for concurrent use.
type Pool[T io.Closer] struct {
	turns   chan struct{}
	idleFor time.Duration
	open    func(context.Context) (T, error)

	mu     sync.Mutex
	idle   []*resting[T]
	closed bool
}

type resting[T io.Closer] struct {
	session T
	expiry  *time.Timer
}

// New returns a Pool that has at most size sessions open.
func New[T io.Closer](size int, idleFor time.Duration, open func(context.Context) (T, error)) *Pool[T] {
	return &Pool[T]{turns: make(chan struct{}, size), idleFor: idleFor, open: open}
}

// Verdict is what a use found out about its session.
type Verdict int

// The verdicts.
const (
	Spent Verdict = iota // it must be closed
	Sound                // it can serve again
	// Stale means that it was broken before anything took effect. If it had lain idle, a new one takes its place.
	Stale
)

// Use waits for a session and hands it to use. The error is that of the wait or of opening one.
func (p *Pool[T]) Use(ctx context.Context, use func(T) Verdict) error {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if session, ok := p.wake(); ok && p.lend(session, use) != Stale {
		return nil
	}
	session, err := p.open(ctx)
	if err == nil {
		p.lend(session, use)
	}
	return err
}

func (p *Pool[T]) lend(session T, use func(T) Verdict) (verdict Verdict) {
	defer func() {
		if verdict != Sound || !p.rest(session) {
			_ = session.Close() // Its work has been judged already.
		}
	}()
	return use(session)
}

// wake takes the session that was used last, so that spare ones expire.
func (p *Pool[T]) wake() (session T, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return session, false
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	last.expiry.Stop()
	return last.session, true
}

func (p *Pool[T]) rest(session T) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return false
	}
	r := &resting[T]{session: session}
	r.expiry = time.AfterFunc(p.idleFor, func() { p.expire(r) })
	p.idle = append(p.idle, r)
	return true
}

func (p *Pool[T]) expire(r *resting[T]) {
	p.mu.Lock()
	at := slices.Index(p.idle, r)
	if at >= 0 {
		p.idle = slices.Delete(p.idle, at, at+1)
	}
	p.mu.Unlock()
	if at >= 0 {
		_ = r.session.Close() // Nothing is in flight.
	}
}

// Close closes the idle sessions now, and the others when their use ends.
func (p *Pool[T]) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	var closing sync.WaitGroup
	for session, ok := p.wake(); ok; session, ok = p.wake() {
		closing.Go(func() { _ = session.Close() })
	}
	closing.Wait()
	return nil
}
