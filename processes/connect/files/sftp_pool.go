package files

import (
	"context"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pkg/sftp"

	"github.com/baton/baton/processes/connect"
)

const (
	// maxSessions is under the 10 sign-ins at once past which OpenSSH drops some.
	maxSessions = 8
	idleTime    = time.Minute
	// probeTime is how long an idle session has to show that it is alive.
	probeTime = 5 * time.Second
)

// session is one signed-in socket.
type session struct {
	socket net.Conn
	client *sftp.Client
	dead   atomic.Bool
	// expiry ends the session while it is idle.
	expiry *time.Timer
}

func (s *session) hangUp() {
	s.dead.Store(true)
	_ = s.socket.Close()
}

// pool holds a worker's sessions for one connection.
type pool struct {
	*login
	busy chan struct{}

	mu   sync.Mutex
	idle []*session
}

func newPool(env *connect.Env, c *connect.Connection) (*pool, error) {
	l, err := newLogin(c)
	if err != nil {
		return nil, err
	}
	l.dialer = env.Dialer
	return &pool{login: l, busy: make(chan struct{}, maxSessions)}, nil
}

// enter waits for the right to a session, which lasts until leave.
func (p *pool) enter(ctx context.Context) error {
	select {
	case p.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// leave keeps the session, unless it is nil, for the next piece of work.
func (p *pool) leave(s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s != nil {
		s.expiry, p.idle = time.AfterFunc(idleTime, s.hangUp), append(p.idle, s)
	}
	<-p.busy
}

func (p *pool) takeIdle() *session {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, s := range slices.Backward(p.idle) {
		if p.idle = p.idle[:i]; s.expiry.Stop() {
			return s
		}
	}
	return nil
}

// Close hangs up the idle sessions.
func (p *pool) Close() error {
	for s := p.takeIdle(); s != nil; s = p.takeIdle() {
		s.hangUp()
	}
	return nil
}
