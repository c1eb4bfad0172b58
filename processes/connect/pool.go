package connect

import (
	"encoding/json"
	"io"
	"reflect"
	"sync"
)

// pools holds what a worker keeps open for its connections.
type pools struct {
	mu   sync.Mutex
	open map[poolKey]io.Closer
}

type poolKey struct {
	kind     reflect.Type
	name     string
	settings string
}

// Pooled returns the worker's one T for a connection as it is set now, making it on first use.
// open must not dial. A T lasts until Env.Close, so it must let go of idle sockets by itself.
func Pooled[T io.Closer](e *Env, c *Connection, open func() (T, error)) (pool T, err error) {
	settings, err := json.Marshal(c)
	if err != nil {
		return pool, err
	}
	key := poolKey{reflect.TypeFor[T](), c.Name, string(settings)}
	e.pools.mu.Lock()
	defer e.pools.mu.Unlock()
	if pool, ok := e.pools.open[key].(T); ok {
		return pool, nil
	}
	if pool, err = open(); err == nil {
		e.pools.open[key] = pool
	}
	return pool, err
}

func (p *pools) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pool := range p.open {
		_ = pool.Close() // nothing is in flight
	}
	clear(p.open)
}
