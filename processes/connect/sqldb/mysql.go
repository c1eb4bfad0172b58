package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/sqldb/sqltext"
	"github.com/baton/baton/processes/expression"
)

// mysqlSetup is what a session relies on. The long write timeout keeps a stream open while Baton's own store is slow.
const mysqlSetup = "SET autocommit = 1, time_zone = '+00:00', net_write_timeout = 3600"

type mysqlSession struct {
	driverConn
	connector driver.Connector
	id        int64
	schema    mysqlSchema
}

func (db *mysqlDatabase) open(ctx context.Context, env *connect.Env) (session, error) {
	config := db.config.Clone()
	config.DialFunc = env.Dialer.DialContext
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	conn, err := wrap(connector.Connect(ctx))
	if err != nil {
		return nil, err
	}
	s := &mysqlSession{driverConn: conn, connector: connector, schema: mysqlSchema{conn: conn, now: env.Now}}
	if err = conn.exec(ctx, mysqlSetup); err == nil {
		err = conn.each(ctx, "SELECT CONNECTION_ID()", nil, func(row []driver.Value) { s.id, _ = row[0].(int64) })
	}
	if err != nil {
		_ = conn.Close() // The first error says more.
		return nil, err
	}
	return s, nil
}

func (*mysqlDatabase) judge(err error) verdict {
	answer, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		if errors.Is(err, mysql.ErrNoTLS) || errors.Is(err, mysql.ErrPktTooLarge) {
			return refused
		}
		return unanswered
	}
	switch answer.Number {
	case 1040, 1203, 1226, // too many connections
		1205, 1213, // lock wait, deadlock
		1290, 1792, 1836, // read-only, as in a failover
		1317, 1969, 3024: // interrupted, out of time
		return busy
	case 1180, 1927, 4031: // failed commit, connection ended
		return unanswered
	}
	if state := string(answer.SQLState[:]); answer.Number >= 2000 && answer.Number < 3000 || strings.HasPrefix(state, "08") {
		return unanswered // a shutdown, or a proxy that lost the server
	}
	return refused
}

func (s *mysqlSession) prepare(ctx context.Context, statement *sqltext.Statement, values map[string]any) (prepared, error) {
	var args arguments
	sql, err := statement.Bind(values, func(token int, value any) (string, error) {
		if t, ok := instant(value); ok {
			if text, err := s.schema.meetsText(ctx, statement, token); err != nil || !text {
				return args.add("CAST(? AS DATETIME(6))", t.Format(time.DateTime+".000000")), err
			}
		}
		return args.add(mysqlValue(value)), nil
	})
	if err != nil {
		return nil, err
	}
	stmt, err := s.statement(ctx, sql)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, out *rowWriter) (affected int64, err error) {
		defer func() { _ = stmt.Close() }() // A broken session shows at its next use.
		if (statement.WritesRows() || statement.Verb == "LOAD") && !statement.Returning {
			return stmt.affect(ctx, args)
		}
		if err := s.stream(ctx, stmt, args, out); err != nil {
			return 0, err
		}
		switch {
		case statement.Returning:
			return out.count, nil
		case statement.Verb == "CALL":
			// A procedure can leave a transaction open, which would swallow the writes of later steps.
			return 0, s.exec(ctx, "COMMIT", mysqlSetup)
		default:
			return 0, nil
		}
	}, nil
}

// mysqlValue keeps a number from being sent as a float, or as text that MySQL would compute with as one.
func mysqlValue(value any) (sql string, arg driver.Value) {
	const maxDigits, maxScale = 65, 30
	switch value := value.(type) {
	case nil, bool:
		return "?", value
	case decimal.Decimal:
		text := expression.Text(value)
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return "?", n
		}
		if n, err := strconv.ParseUint(text, 10, 64); err == nil {
			return "?", n
		}
		scale := min(max(0, -int(value.Exponent())), maxScale)
		if value.NumDigits()+int(value.Exponent())+scale > maxDigits || !value.Round(maxScale).Equal(value) {
			return "?", text // No DECIMAL can hold it.
		}
		return fmt.Sprintf("CAST(? AS DECIMAL(%d,%d))", maxDigits, scale), text
	default:
		return "?", expression.Text(value)
	}
}

// stream writes every result set, since a procedure can give several.
func (s *mysqlSession) stream(ctx context.Context, stmt driverStmt, args arguments, out *rowWriter) error {
	rows, err := stmt.QueryContext(ctx, args)
	if err != nil {
		return err
	}
	sets, _ := rows.(driver.RowsNextResultSet)
	for err == nil && len(rows.Columns()) > 0 {
		if err = out.copy(rows, mysqlCell); err == nil {
			err = sets.NextResultSet()
		}
	}
	if out.err != nil {
		_ = s.Close() // or the driver would read the rest of the rows
	}
	if closing := rows.Close(); out.err == nil && (err == nil || isEnd(err)) {
		return closing
	}
	return err
}

func mysqlCell(typeName string) cell {
	format := mysqlFormat(typeName)
	return func(out []byte, value driver.Value) ([]byte, error) { return appendValue(out, value, format) }
}

func mysqlFormat(typeName string) format {
	switch typeName {
	case "DECIMAL", "UNSIGNED BIGINT":
		return asNumber
	case "DATE":
		return asDate
	case "DATETIME", "TIMESTAMP":
		return asTime
	case "JSON":
		return asJSON
	case "BIT":
		return asBits
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR":
		return asBinary
	default:
		return asText
	}
}

func (s *mysqlSession) interrupt(ctx context.Context) {
	if other, err := wrap(s.connector.Connect(ctx)); err == nil {
		_ = other.exec(ctx, fmt.Sprintf("KILL QUERY %d", s.id)) // If it fails, the outcome is reported as unknown.
		_ = other.Close()
	}
}
