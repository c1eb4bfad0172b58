package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/reuse"
	"github.com/baton/baton/processes/connect/sqldb/sqltext"
	"github.com/baton/baton/processes/expression"
)

const (
	// poolSize is how many sessions a worker has with one database, however many records are in flight.
	poolSize = 16
	idleFor  = 30 * time.Second
	// grace is how long a database gets to stop a statement and say how it ended.
	grace = 2 * time.Second
)

type pool struct {
	database
	reads, writes *reuse.Pool[session]
}

func newPool(env *connect.Env, c *connect.Connection) (*pool, error) {
	db, err := parseDSN(c)
	if err != nil {
		return nil, err
	}
	opener := func(ctx context.Context) (session, error) { return open(ctx, env, db) }
	p := &pool{database: db, reads: reuse.New(poolSize, idleFor, opener)}
	if p.writes = p.reads; sqltext.Dialect(c.Driver) == sqltext.SQLite {
		// SQLite has one writer at a time. A queue is fair, which its sleeping and trying again is not.
		p.writes = reuse.New(1, idleFor, opener)
	}
	return p, nil
}

func (p *pool) Close() error { return errors.Join(p.reads.Close(), p.writes.Close()) }

// Run makes one attempt, and streams each row to emit as compact JSON, which emit may keep.
// The error is a *connect.Error if the database was involved; Unsent then means that nothing took effect.
func (q *Query) Run(ctx context.Context, env *connect.Env, scope *expression.Scope, emit func(row []byte) error) (affected int64, err error) {
	c, statement, err := q.resolve(env)
	if err != nil {
		return 0, err
	}
	values, err := q.Params.Eval(scope)
	if err != nil {
		return 0, err
	}
	// A mistake in the values is found before a session is asked for.
	if _, err := statement.Bind(values, func(int, any) (string, error) { return "", nil }); err != nil {
		return 0, err
	}
	p, err := connect.Pooled(env, c, func() (*pool, error) { return newPool(env, c) })
	if err != nil {
		return 0, err
	}
	sessions := p.reads
	if statement.Changes {
		sessions = p.writes
	}
	a := attempt{database: p.database, name: c.Name, statement: statement, values: values, out: rowWriter{emit: emit}}
	switch err := sessions.Use(ctx, func(s session) reuse.Verdict { return a.on(ctx, s) }); {
	case err == nil:
		return a.affected, a.err
	case errors.As(err, new(*connect.Error)):
		return 0, err
	default:
		failure := connect.Failed("waiting for a free connection to "+c.Name, err)
		failure.Unsent = true
		return 0, failure
	}
}

// attempt is one running of a statement.
type attempt struct {
	database
	name      string
	statement *sqltext.Statement
	values    map[string]any
	out       rowWriter

	affected int64
	err      error
}

func (a *attempt) on(ctx context.Context, s session) reuse.Verdict {
	run, err := s.prepare(ctx, a.statement, a.values)
	if err != nil {
		a.err = a.failure(ctx, err, false)
		switch {
		case ctx.Err() != nil:
			return reuse.Spent
		case a.judge(err) == unanswered:
			return reuse.Stale
		default:
			return reuse.Sound
		}
	}
	interrupted := interruptibly(ctx, s, func(ctx context.Context) { a.affected, err = run(ctx, &a.out) })
	if err == nil && interrupted && !a.statement.Changes {
		err = ctx.Err() // MySQL can end an interrupted SELECT as if it were complete.
	}
	if a.err = nil; err != nil {
		a.err = a.failure(ctx, err, true)
	}
	switch {
	case interrupted: // A late interruption would hit the next statement.
	case err == nil && (a.statement.IsRoutine() || a.statement.Verb == "CALL"):
		return reuse.Sound
	case err != nil && a.statement.IsRoutine() && a.out.err == nil && a.judge(err) == refused:
		return reuse.Sound
	}
	return reuse.Spent
}

// interruptibly has the database stop work when ctx ends. Merely hanging up
// would leave the statement running, to commit some time later.
func interruptibly(ctx context.Context, s session, work func(context.Context)) (interrupted bool) {
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	asked := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(asked)
		time.AfterFunc(grace, giveUp)
		s.interrupt(patient)
	})
	defer func() {
		if interrupted = !stop(); interrupted {
			<-asked
		}
	}()
	work(patient)
	return false
}

func (a *attempt) failure(ctx context.Context, err error, sent bool) *connect.Error {
	judged := a.judge(err)
	if ctx.Err() != nil && judged != refused {
		err = context.Cause(ctx)
	} else if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) {
		err = io.ErrUnexpectedEOF // which is put in plainer words
	}
	failure := connect.Failed("the query on "+a.name+" failed", err)
	// A procedure may have committed some of its work before it failed.
	failure.Unsent = !sent || judged != unanswered && a.statement.Verb != "CALL"
	failure.Lasting = judged == refused || a.out.err != nil
	return failure
}
