package audit

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/sqldb"
	"github.com/baton/baton/processes/connect/sqldb/sqltext"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
	"github.com/baton/baton/processes/steps"
)

type sort int

const (
	table sort = iota
	file
	declared // under reads or writes
)

// thing is what one place writes and another reads.
type thing struct {
	sort sort
	// connection is empty for the files folder; schema is empty for the usual one.
	connection, schema, name string
	// shown is for messages.
	shown string
}

// same reports whether two things are one, or may be.
func same(a, b thing) bool {
	if a.sort > b.sort {
		a, b = b, a
	}
	switch {
	case b.sort == table:
		return a.name == b.name && a.schema == b.schema && a.connection == b.connection
	case a.sort == table:
		within := strings.TrimPrefix(a.schema+"."+a.name, ".")
		return b.sort == declared && slices.ContainsFunc([]string{a.name, within, a.connection + "." + within}, func(name string) bool {
			return strings.EqualFold(name, b.name)
		})
	case b.sort == file && a.connection != b.connection:
		return false
	default:
		return a.name == b.name || b.sort == declared && strings.EqualFold(a.name, b.name) || matches(a.name, b.name) || matches(b.name, a.name)
	}
}

func matches(glob, name string) bool {
	matched, _ := path.Match(glob, name) // what is no glob matches nothing
	return matched
}

// addOwn notes the things that a step or the source touches itself.
func (s *survey) addOwn(p *place) {
	if p.step == nil {
		if p == s.source {
			s.addSource(p)
		}
		return
	}
	switch kind := p.step.Kind.(type) {
	case *steps.SQL:
		s.addTables(p, &kind.Query)
	case *steps.Email:
		s.addPaths(p, sqltext.Reads, thing{sort: file}, kind.Attach...)
	case *steps.Export:
		s.addPaths(p, sqltext.Fills, thing{sort: file, connection: kind.Connection}, kind.Path)
	}
	s.addPaths(p, sqltext.Reads, thing{sort: declared}, p.step.Reads...)
	s.addPaths(p, sqltext.Fills, thing{sort: declared}, p.step.Writes...)
}

func (s *survey) addSource(p *place) {
	switch kind := s.process.Source.Kind.(type) {
	case *sources.SQL:
		s.addTables(p, &kind.Query)
	case *sources.File:
		s.addPaths(p, sqltext.Reads, thing{sort: file, connection: kind.Connection}, kind.Path)
	}
}

func (s *survey) addTables(p *place, query *sqldb.Query) {
	connection := s.connection(connect.Need{Name: query.Connection, Type: connect.SQL}).found
	var tables []sqltext.Table
	// Without the connection, the dialect that finds most has understood the quotes.
	for _, statement := range query.Statements() {
		if found := statement.Tables(); len(found) >= len(tables) && (connection == nil || connection.Driver == string(statement.Dialect)) {
			tables = found
		}
	}
	usual := usualSchemas(connection)
	for _, t := range tables {
		if slices.Contains(usual, t.Schema) {
			t.Schema = ""
		}
		shown := "the table " + expression.Excerpt(strings.TrimPrefix(t.Schema+"."+t.Name, "."), 130) + " on " + query.Connection
		s.touch(access{thing: thing{table, query.Connection, t.Schema, t.Name, shown}, use: t.Use, origin: p, at: p})
	}
}

// usualSchemas are those in which a bare name is looked for.
func usualSchemas(c *connect.Connection) []string {
	if c != nil && c.Driver == string(sqltext.MySQL) {
		address, _ := sqldb.Describe(c)
		return []string{strings.ToLower(path.Base(address))}
	}
	return []string{"public", "main"}
}

func (s *survey) addPaths(p *place, use sqltext.Use, t thing, templates ...expression.Template) {
	for _, template := range templates {
		for _, name := range s.spell(template) {
			t.name, t.shown = path.Clean(name), expression.Excerpt(template.String(), 200)
			if len(template.Parts()) == 1 && !template.Parts()[0].Expr.ReadsData() {
				t.shown = expression.Excerpt(name, 200)
			}
			if t.sort == file {
				t.shown = strings.TrimSuffix("the file "+t.shown+" on "+t.connection, " on ")
			}
			s.touch(access{thing: t, use: use, origin: p, at: p})
		}
	}
}

// inert keeps an expression in a path from passing for a folder or a wildcard.
var inert = strings.NewReplacer("/", "÷", "*", "×", "?", "¿", "[", "(", `\`, "¦")

// spell fills in a path as far as the file allows. Data is not known, so each expression that reads it stands for itself.
// One {{ }} alone may give a list.
func (s *survey) spell(template expression.Template) (names []string) {
	scope := &expression.Scope{Vars: s.process.Variables, Now: func() time.Time { return time.Unix(0, 0) }}
	name := ""
	for _, part := range template.Parts() {
		value, err := part.Expr.Eval(scope)
		if err != nil || part.Expr.ReadsData() {
			value = "{{" + inert.Replace(strings.Join(part.Expr.Terms(), " ")) + "}}"
		}
		if list, ok := value.([]any); ok && len(template.Parts()) == 1 {
			for _, item := range list {
				names = append(names, expression.Text(item))
			}
			return names
		}
		name += part.Text + expression.Text(value)
	}
	if name == "" {
		return nil
	}
	return []string{name}
}
