// Package sqldb reaches users' databases. It speaks to each driver directly:
// database/sql would hide whether a failed statement had been sent.
package sqldb

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/sqldb/sqltext"
)

// connectWithin bounds reaching a server and signing in.
const connectWithin = 30 * time.Second

var errDriver = errors.New("driver must be mysql, postgres or sqlite")

// database is a DSN that has been understood.
type database interface {
	// describe returns where it is, without a password, and its secrets.
	describe() (address string, secrets []string)
	open(ctx context.Context, env *connect.Env) (session, error)
	// judge says whether an error is the database's own answer, and if so whether its cause may pass.
	judge(err error) verdict
}

// session is one connection to a database, used by one goroutine at a time.
type session interface {
	io.Closer
	// prepare binds the values and has the database check the statement. It changes nothing.
	prepare(ctx context.Context, statement *sqltext.Statement, values map[string]any) (prepared, error)
	// interrupt asks the database to stop the statement under way. It is called from another goroutine.
	interrupt(ctx context.Context)
}

// prepared runs a statement. It must be called once.
type prepared func(ctx context.Context, out *rowWriter) (affected int64, err error)

type verdict int

const (
	unanswered verdict = iota // the session is broken, and what was sent may have taken effect
	refused                   // it had no effect, and would be refused again
	busy                      // it had no effect, and may work later
)

func parseDSN(c *connect.Connection) (database, error) {
	dsn := unquote(strings.TrimSpace(c.DSN))
	if dsn == "" {
		return nil, errors.New("dsn must not be empty")
	}
	switch sqltext.Dialect(c.Driver) {
	case sqltext.MySQL:
		return parseMySQL(dsn)
	case sqltext.Postgres:
		return parsePostgres(dsn)
	case sqltext.SQLite:
		return parseSQLite(dsn)
	default:
		return nil, errDriver
	}
}

// Check finds what is wrong with a connection's settings, without dialling.
func Check(c *connect.Connection) error {
	_, err := parseDSN(c)
	return err
}

// Test connects and signs in, and changes nothing.
func Test(ctx context.Context, env *connect.Env, c *connect.Connection) error {
	db, err := parseDSN(c)
	if err != nil {
		return err
	}
	s, err := open(ctx, env, db)
	if err != nil {
		return err
	}
	return s.Close()
}

// Describe returns a connection's address without its password, and the secrets in its DSN.
func Describe(c *connect.Connection) (address string, secrets []string) {
	db, err := parseDSN(c)
	if err != nil {
		return "", []string{c.DSN}
	}
	return db.describe()
}

// open signs in. Its error is a *connect.Error.
func open(ctx context.Context, env *connect.Env, db database) (session, error) {
	ctx, cancel := context.WithTimeout(ctx, connectWithin)
	defer cancel()
	s, err := db.open(ctx, env)
	if err == nil {
		return s, nil
	}
	address, _ := db.describe()
	failure := connect.Failed("connecting to "+address, err)
	failure.Unsent, failure.Lasting = true, failure.Lasting || db.judge(err) == refused
	return nil, failure
}
