package sqldb

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/processes/connect/sqldb/sqltext"
)

// schemaFor is how long the types of columns are trusted.
const schemaFor = time.Minute

// mysqlSchema knows which parameters meet a text column. A DATETIME refuses RFC 3339 or drops its
// offset, a VARCHAR must get it unchanged, and MySQL does not say which a parameter is for.
type mysqlSchema struct {
	conn  driverConn
	now   func() time.Time
	since time.Time
	text  map[parameter]bool
}

type parameter struct {
	statement *sqltext.Statement
	token     int
}

type tableColumn struct {
	table, name, dataType string
	position              int
}

func (m *mysqlSchema) meetsText(ctx context.Context, statement *sqltext.Statement, token int) (bool, error) {
	tokens := statement.Tokens
	if tokens.At(token+1).Is("AS") && tokens.At(token+2).Is("CHAR") ||
		tokens.At(token-1).Is("(") && tokens.At(token-2).Is("STR_TO_DATE", "REPLACE", "LEFT", "SUBSTR", "SUBSTRING") {
		return true, nil
	}
	if now := m.now(); m.text == nil || now.Sub(m.since) > schemaFor {
		m.text, m.since = map[parameter]bool{}, now
	}
	if _, known := m.text[parameter{statement, token}]; !known {
		columns, err := m.columns(ctx, tokens)
		if err != nil {
			return false, err
		}
		for i, t := range tokens {
			if t.Kind == sqltext.Parameter {
				m.text[parameter{statement, i}] = onlyText(met(columns, statement, i))
			}
		}
	}
	return m.text[parameter{statement, token}], nil
}

// columns lists those of every table whose name occurs in a statement.
func (m *mysqlSchema) columns(ctx context.Context, tokens sqltext.Tokens) (columns []tableColumn, err error) {
	var args arguments
	seen := map[string]bool{}
	for _, t := range tokens {
		if name := t.Name(); name != "" && !seen[name] {
			seen[name] = true
			args.add("", name)
		}
	}
	names := strings.Repeat(", ?", len(args))
	for _, arg := range slices.Clone(args) {
		args.add("", arg.Value)
	}
	query := "SELECT table_name, column_name, data_type, ordinal_position FROM information_schema.columns " +
		"WHERE table_schema IN (DATABASE()" + names + ") AND table_name IN (''" + names + ")"
	err = m.conn.each(ctx, query, args, func(row []driver.Value) {
		position, _ := row[3].(int64)
		columns = append(columns, tableColumn{fmt.Sprintf("%s", row[0]), fmt.Sprintf("%s", row[1]), fmt.Sprintf("%s", row[2]), int(position) - 1})
	})
	return columns, err
}

// met returns the columns that a parameter may be stored in or compared with.
func met(columns []tableColumn, statement *sqltext.Statement, token int) []tableColumn {
	into, inserted := statement.Inserted(token)
	neighbours := statement.Neighbours(token)
	return slices.DeleteFunc(slices.Clone(columns), func(c tableColumn) bool {
		switch {
		case !inserted:
			return !slices.ContainsFunc(neighbours, func(name string) bool { return strings.EqualFold(name, c.name) })
		case !strings.EqualFold(into.Table, c.table):
			return true
		case into.Column == "":
			return into.Position != c.position
		default:
			return !strings.EqualFold(into.Column, c.name)
		}
	})
}

// onlyText reports whether some of the columns hold text and none holds times.
func onlyText(columns []tableColumn) bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(columns, func(c tableColumn) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(c.dataType, part) })
		})
	}
	return has("char", "text", "json", "binary", "blob") && !has("date", "time")
}
