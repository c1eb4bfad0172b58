package sqltext

import (
	"slices"
	"strings"
)

// Use is what a statement does with a table.
type Use int

// The uses.
const (
	Reads   Use = iota
	Fills       // adds rows, or works their values out from a query
	Updates     // sets values in rows that are there
	Removes     // takes rows away, or the table
	Defines     // makes or alters the table, and adds no row
)

// Table is one use of a table. Names are in lower case unless the dialect keeps the case of quoted ones.
type Table struct {
	// Schema is empty if the statement names none.
	Schema, Name string
	Use          Use
}

var (
	// modifiers can stand between a keyword and its table.
	modifiers = strings.Fields("IF NOT EXISTS ONLY LATERAL TABLE INTO LOW_PRIORITY HIGH_PRIORITY CONCURRENTLY")
	// clauses end a list of tables.
	clauses = strings.Fields("WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT RETURNING SET SELECT VALUES WITH FOR " +
		"INTO UPDATE WHEN FROM")
)

// Tables lists the tables that the statement names, each use once. What a view, trigger or procedure touches is not among them.
func (s *Statement) Tables() (tables []Table) {
	scan := tableScan{Statement: s, levels: []level{{}}}
	for i := range s.Tokens {
		scan.step(i)
	}
	seen := map[Table]bool{}
	for _, table := range scan.found {
		if !seen[table] {
			tables, seen[table] = append(tables, table), true
		}
	}
	return tables
}

// tableScan goes through a statement once.
type tableScan struct {
	*Statement
	// levels has one for the statement, and one for each bracket that is open.
	levels []level
	found  []Table
}

type level struct {
	// verb is empty in the brackets of a function, where FROM names no table.
	verb string
	// listing is set where a comma leads to another table, which is put to this use.
	listing bool
	use     Use
	// common are the names that WITH has given; coming is the one whose query is being read.
	common            []string
	coming            string
	naming, recursive bool
	// updated is one more than the place in found of the table that an UPDATE writes.
	updated int
	// setting is set within the SET clause.
	setting bool
}

func (s *tableScan) level() *level { return &s.levels[len(s.levels)-1] }

func (s *tableScan) step(i int) {
	t, before, l := s.Tokens[i], s.Tokens.At(i-1), s.level()
	switch {
	case t.Is("("):
		s.open(i)
	case t.Is(")") && len(s.levels) > 1:
		s.levels = s.levels[:len(s.levels)-1]
		if l = s.level(); l.coming != "" && !s.Tokens.At(i+1).Is("AS") {
			l.common, l.coming = append(l.common, l.coming), ""
		}
	case t.Is(",") && l.naming:
		s.name(i + 1)
	case t.Is(",") && l.listing:
		s.table(i+1, l.use)
	case t.Is("WITH") && s.Tokens.At(i+1).Is("ORDINALITY"), t.Is("FOR") && before.Is("INDEX", "KEY"), before.Is("FOR"): // within a table's entry
	case t.Kind == Word && !before.Is(".") && !s.Tokens.At(i+1).Is("."):
		if t.Is(clauses...) {
			l.listing, l.setting = false, t.Is("SET") || l.setting && t.Is("WHEN")
		}
		s.keyword(i)
	}
}

// open starts a bracket. Where a table is due, it may hold joined tables.
func (s *tableScan) open(i int) {
	outer := *s.level()
	s.levels = append(s.levels, level{})
	if outer.listing && s.Tokens.At(i-1).Is("FROM", "JOIN", ",", "(") && !s.Tokens.At(i-2).Is("FOR") {
		s.level().verb = "SELECT"
		s.list(i+1, Reads)
	}
}

func (s *tableScan) keyword(i int) {
	t, before, l := s.Tokens[i], s.Tokens.At(i-1), s.level()
	switch word := strings.ToUpper(t.Text); {
	case word == "WITH":
		s.with(i)
	case word == "SELECT":
		l.verb, l.naming = word, false
		s.noteQuery()
	case (i == 0 || before.Is("(", ")")) && l.verb == "":
		s.begin(word, i)
	case word == "FROM" && l.verb != "" && (!before.Is("DISTINCT") || !s.Tokens.At(i-2).Is("IS", "NOT")):
		s.from(i)
	case word == "JOIN", word == "STRAIGHT_JOIN" && l.listing, word == "USING" && (l.verb == "DELETE" || l.verb == "MERGE") && !s.Tokens.At(i+1).Is("("):
		s.list(i+1, Reads)
	case word == "INTO" && (l.verb == "LOAD" || l.verb == "SELECT" && s.Dialect == Postgres):
		s.table(i+1, Fills)
	}
}

// begin takes the word that a statement, or one inside a WITH, starts with.
func (s *tableScan) begin(verb string, i int) {
	next := i + 1
	if s.Tokens.At(next).Is("OR") { // INSERT OR REPLACE
		next += 2
	}
	switch top := s.Tokens[i].Depth == 0; {
	case s.Tokens.At(i+1).Is("(") && verb != "COPY": // replace(…) is a function
		return
	case verb == "INSERT", verb == "REPLACE", verb == "MERGE":
		s.table(next, Fills)
	case verb == "UPDATE":
		if s.list(next, Updates) {
			s.level().updated = len(s.found)
		}
		s.level().use = Reads
	case verb == "TABLE":
		s.table(next, Reads)
	case top && verb == "TRUNCATE":
		s.list(next, Removes)
	case top && verb == "COPY":
		s.copy(next)
		return
	case top && slices.Contains([]string{"CREATE", "ALTER", "DROP", "REFRESH", "RENAME"}, verb):
		s.define(verb, next)
	case verb != "DELETE" && verb != "LOAD":
		return
	}
	s.level().verb, s.level().naming = verb, false
}

func (s *tableScan) from(i int) {
	l := s.level()
	if l.verb != "DELETE" {
		s.list(i+1, Reads)
		return
	}
	s.list(i+1, Removes)
	l.use = Reads
}

// noteQuery makes a filling of an UPDATE that has a SELECT among its new values.
func (s *tableScan) noteQuery() {
	for _, l := range s.levels[:len(s.levels)-1] {
		if l.setting && l.updated > 0 {
			s.found[l.updated-1].Use = Fills
		}
	}
}

func (s *tableScan) with(i int) {
	if l := s.level(); !s.Tokens.At(i+1).Is("ROLLUP", "TIME", "TIES") {
		if l.recursive = s.Tokens.At(i + 1).Is("RECURSIVE"); l.recursive {
			i++
		}
		s.name(i + 1)
	}
}

// name takes a name that WITH gives. Within its own query it means the real table, unless it is recursive, as any may be in SQLite.
func (s *tableScan) name(i int) {
	l := s.level()
	if l.naming = s.Tokens.At(i+1).Is("AS", "("); !l.naming {
		return
	}
	if l.coming = s.fold(s.Tokens.At(i)); l.recursive || s.Dialect == SQLite {
		l.common = append(l.common, l.coming)
	}
}

func (s *tableScan) copy(i int) {
	use := Reads
	if slices.ContainsFunc(s.Tokens, func(t Token) bool { return t.Depth == 0 && t.Is("FROM") }) {
		use = Fills
	}
	s.table(i, use)
}

// define takes a statement about a table or view as a whole.
func (s *tableScan) define(verb string, i int) {
	for s.Tokens.At(i).Is("TEMP", "TEMPORARY", "UNLOGGED", "GLOBAL", "LOCAL", "VIRTUAL", "MATERIALIZED", "RECURSIVE") {
		i++
	}
	if !s.Tokens.At(i).Is("TABLE", "VIEW") {
		return
	}
	switch {
	case verb == "DROP":
		s.list(i+1, Removes)
	case verb == "REFRESH", verb == "CREATE" && slices.ContainsFunc(s.Tokens, func(t Token) bool { return t.Is("SELECT") }):
		s.table(i+1, Fills)
	case verb != "RENAME":
		s.table(i+1, Defines)
	}
	// A table that is renamed into place is as good as filled.
	for at, t := range s.Tokens {
		if t.Is("TO") && (verb == "RENAME" || s.Tokens.At(at-1).Is("RENAME")) {
			s.table(at+1, Fills)
		}
	}
}

func (s *tableScan) list(i int, use Use) bool {
	s.level().listing, s.level().use = true, use
	return s.table(i, use)
}

// table notes the table at a token, and reports whether there is one.
func (s *tableScan) table(i int, use Use) bool {
	for s.isModifier(i) {
		i++
	}
	table := Table{Name: s.fold(s.Tokens.At(i)), Use: use}
	if s.Tokens.At(i).Is(clauses...) || s.Tokens.At(i).Is("DUAL") {
		return false
	}
	for ; s.Tokens.At(i + 1).Is("."); i += 2 {
		table.Schema, table.Name = table.Name, s.fold(s.Tokens.At(i+2))
	}
	common := table.Schema == "" && slices.ContainsFunc(s.levels, func(l level) bool { return slices.Contains(l.common, table.Name) })
	if function := s.Tokens.At(i + 1).Is("("); table.Name == "" || use == Reads && (common || function && s.Verb != "COPY") {
		return false
	}
	s.found = append(s.found, table)
	return true
}

func (s *tableScan) isModifier(i int) bool {
	t := s.Tokens.At(i)
	return t.Is(modifiers...) || s.Dialect == MySQL && t.Is("IGNORE", "DELAYED") ||
		s.Verb == "SELECT" && s.Tokens.At(i-1).Is("INTO") && t.Is("TEMP", "TEMPORARY", "UNLOGGED")
}

// fold gives a name as it is compared, and "" for a token that is none.
func (s *tableScan) fold(t Token) string {
	switch {
	case t.Kind == QuotedName && s.Dialect == Postgres:
		return t.Name()
	case t.Kind == QuotedName, t.Kind == Word:
		return strings.ToLower(t.Name())
	default:
		return ""
	}
}
