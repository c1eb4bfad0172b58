package sqldb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/sqldb/sqltext"
	"github.com/baton/baton/processes/expression"
)

var dialects = []sqltext.Dialect{sqltext.Postgres, sqltext.MySQL, sqltext.SQLite}

// Query is what the sql source and the sql step have in a process file.
type Query struct {
	Connection string            `field:"connection,required" connects:"sql" doc:"The database"`
	SQL        string            `field:"query,required" doc:"One statement, with :name for each value"`
	Params     expression.Fields `field:"params" doc:"The value of each :name"`

	readings map[sqltext.Dialect]reading
}

// reading is the query in one dialect. With a statement, the error is about its parameters.
type reading struct {
	statement *sqltext.Statement
	err       error
}

// Validate refuses a query that is wrong in every dialect, since a file is read without its connections.
func (q *Query) Validate() error {
	if strings.Contains(q.SQL, "{{") {
		return errors.New(`a query cannot hold {{ }}; write :name in its place, and under params, name: "{{ … }}"`)
	}
	q.readings = map[sqltext.Dialect]reading{}
	var best reading
	for _, dialect := range dialects {
		var r reading
		if r.statement, r.err = sqltext.Parse(dialect, q.SQL); r.err == nil {
			r.err = q.matchParams(r.statement.Parameters())
		}
		q.readings[dialect] = r
		if best == (reading{}) || r.err == nil || best.statement == nil && r.statement != nil {
			best = r
		}
	}
	return best.err
}

func (q *Query) matchParams(used []string) error {
	given := make([]string, len(q.Params))
	for i, param := range q.Params {
		given[i] = param.Name
	}
	for _, name := range used {
		if !slices.Contains(given, name) {
			return fmt.Errorf("the query has :%s, which params does not give%s", name, expression.Suggest(name, given))
		}
	}
	for _, name := range given {
		switch {
		case slices.Contains(used, name):
		case strings.Contains(q.SQL, ":"+name):
			return fmt.Errorf("params gives %q, but :%s is not a parameter inside quotes or a comment, or straight after a word", name, name)
		default:
			return fmt.Errorf("params gives %q, but the query has no :%s", name, name)
		}
	}
	return nil
}

// Statements returns the query as each dialect that accepts it reads it.
func (q *Query) Statements() (statements []*sqltext.Statement) {
	for _, dialect := range dialects {
		if r := q.readings[dialect]; r.statement != nil && r.err == nil {
			statements = append(statements, r.statement)
		}
	}
	return statements
}

// Changes reports whether the query is more than a plain SELECT in any dialect.
func (q *Query) Changes() bool {
	return slices.ContainsFunc(q.Statements(), func(s *sqltext.Statement) bool { return s.Changes })
}

// Ready checks the query in the dialect of its connection.
func (q *Query) Ready(env *connect.Env) error {
	_, _, err := q.resolve(env)
	return err
}

func (q *Query) resolve(env *connect.Env) (*connect.Connection, *sqltext.Statement, error) {
	c, err := env.Connection(q.Connection)
	if err != nil {
		return nil, nil, err
	}
	r, known := q.readings[sqltext.Dialect(c.Driver)]
	if !known {
		return nil, nil, errDriver
	}
	return c, r.statement, r.err
}
