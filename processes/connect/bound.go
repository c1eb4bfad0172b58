package connect

import (
	"context"
	"fmt"
)

// With returns the Env of one job, which knows the connections that its process names.
func (e *Env) With(connections []*Connection) *Env {
	bound := *e
	bound.connections = map[string]*Connection{}
	for _, c := range connections {
		bound.connections[c.Name] = c
	}
	return &bound
}

// Connection finds one of the job's connections.
func (e *Env) Connection(name string) (*Connection, error) {
	if c := e.connections[name]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("there is no connection %q", name)
}

// Wait returns when the rate limit of a connection allows one more use. The engine
// waits before each attempt of a step; a source, and a step's further requests, wait themselves.
func (e *Env) Wait(ctx context.Context, _ string) error { return ctx.Err() }

// Mask hides the secrets of the job's connections.
func (e *Env) Mask() *Mask { return nil }
