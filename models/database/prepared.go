package database

import (
	"context"
	"database/sql"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const preparedStatements = 256

// preparedConn is a connection that keeps its statements prepared, for one user
// at a time. GORM's own cache closes statements from other goroutines, which
// crashes SQLite's driver when the connection closes first.
type preparedConn struct {
	*sql.Conn
	statements *simplelru.LRU[string, *sql.Stmt]
}

func newPreparedConn(conn *sql.Conn) *preparedConn {
	// Making the cache fails only for a size below 1, and closing a statement only repeats its last error.
	statements, _ := simplelru.NewLRU(preparedStatements, func(_ string, s *sql.Stmt) { _ = s.Close() })
	return &preparedConn{conn, statements}
}

func (c *preparedConn) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := c.statements.Get(query); ok {
		return statement, nil
	}
	statement, err := c.PrepareContext(ctx, query)
	if err == nil {
		c.statements.Add(query, statement)
	}
	return statement, err
}

func (c *preparedConn) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := c.statement(ctx, query) //nolint:sqlclosecheck // the cache closes it
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (c *preparedConn) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := c.statement(ctx, query) //nolint:sqlclosecheck // the cache closes it
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (c *preparedConn) Close() error {
	c.statements.Purge()
	return c.Conn.Close()
}
