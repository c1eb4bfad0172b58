package sqldb

import (
	"context"
	"database/sql/driver"
	"io"
)

// driverConn is a connection of the MySQL or the SQLite driver.
type driverConn struct{ contextConn }

type contextConn interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
}

type driverStmt struct{ contextStmt }

type contextStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type arguments []driver.NamedValue

// add binds a value, and returns the SQL that stands for it.
func (a *arguments) add(sql string, value driver.Value) string {
	*a = append(*a, driver.NamedValue{Ordinal: len(*a) + 1, Value: value})
	return sql
}

// isEnd reports whether a driver has given all of its rows.
func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // A wrapped EOF is the end of the connection, not of the rows.
}

func wrap(conn driver.Conn, err error) (driverConn, error) {
	full, _ := conn.(contextConn)
	return driverConn{full}, err
}

func (c driverConn) statement(ctx context.Context, sql string) (driverStmt, error) {
	stmt, err := c.PrepareContext(ctx, sql)
	full, _ := stmt.(contextStmt)
	return driverStmt{full}, err
}

func (c driverConn) exec(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if _, err := c.ExecContext(ctx, sql, nil); err != nil {
			return err
		}
	}
	return nil
}

// each runs a small query of Baton's own.
func (c driverConn) each(ctx context.Context, sql string, args arguments, visit func(row []driver.Value)) error {
	stmt, err := c.statement(ctx, sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	rows, err := stmt.QueryContext(ctx, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	row := make([]driver.Value, len(rows.Columns()))
	for err = rows.Next(row); err == nil; err = rows.Next(row) {
		visit(row)
	}
	if isEnd(err) {
		return nil
	}
	return err
}

func (s driverStmt) affect(ctx context.Context, args arguments) (int64, error) {
	result, err := s.ExecContext(ctx, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
