package models

import (
	"runtime"
	"slices"
	"sync"
)

// convoySize keeps a shared transaction short.
const convoySize = 128

// Convoy serves whatever requests are waiting together, and never waits for more.
// It has no goroutine: the first in line serves those behind it.
type Convoy[T any] struct {
	mu      sync.Mutex
	waiting []*rider[T]
}

type rider[T any] struct {
	request T
	// turn gets true when the rider is to serve, and false when it has been served.
	turn chan bool
}

// Join returns once serve, of this caller or another, has been called with the request.
func (c *Convoy[T]) Join(request T, serve func([]T)) {
	me := &rider[T]{request, make(chan bool, 1)}
	c.mu.Lock()
	c.waiting = append(c.waiting, me)
	first := len(c.waiting) == 1
	c.mu.Unlock()
	if !first && !<-me.turn {
		return
	}
	runtime.Gosched() // callers that are ready to run join first
	c.mu.Lock()
	riders := c.waiting[:min(len(c.waiting), convoySize)]
	c.mu.Unlock()
	defer c.release(riders)
	requests := make([]T, len(riders))
	for i, r := range riders {
		requests[i] = r.request
	}
	serve(requests)
}

func (c *Convoy[T]) release(served []*rider[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range served[1:] {
		r.turn <- false
	}
	if c.waiting = slices.Clone(c.waiting[len(served):]); len(c.waiting) > 0 {
		c.waiting[0].turn <- true
	}
}
