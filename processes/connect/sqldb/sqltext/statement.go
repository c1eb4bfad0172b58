package sqltext

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baton/baton/processes/expression"
)

// Statement is one SQL statement. It never changes.
type Statement struct {
	Dialect Dialect
	Tokens  Tokens
	// Verb is the keyword that says what it does, in capitals; after WITH, that of the main part.
	Verb string
	// Changes is false only for a plain SELECT or its like.
	Changes bool
	// Returning is set when it has a RETURNING clause of its own.
	Returning bool

	text  string
	slots []slot
}

var (
	readingVerbs = []string{"SELECT", "VALUES", "TABLE", "SHOW"}
	writingVerbs = []string{"INSERT", "UPDATE", "DELETE", "REPLACE", "MERGE"}
	// sessionVerbs would act on whichever step is next to use the session.
	sessionVerbs = []string{
		"BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "RELEASE", "XA", "LOCK", "UNLOCK", "SET", "RESET", "USE",
	}
)

// Parse reads a query that holds one statement.
func Parse(dialect Dialect, query string) (*Statement, error) {
	if strings.Contains(query, "\x00") {
		return nil, errors.New("the query holds a NUL character")
	}
	tokens, err := Tokenise(dialect, query)
	if err != nil {
		return nil, err
	}
	for tokens.At(len(tokens) - 1).Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return nil, errors.New("the query is empty")
	}
	s := &Statement{Dialect: dialect, Tokens: tokens, Verb: verb(tokens), text: query[:tokens[len(tokens)-1].end()]}
	s.Changes = !slices.Contains(readingVerbs, s.Verb)
	if slices.Contains(sessionVerbs, s.Verb) {
		return nil, fmt.Errorf("%s cannot be used: each query is a transaction of its own, on a shared connection", s.Verb)
	}
	for i, token := range tokens {
		if err := s.refusal(i); err != nil {
			return nil, err
		}
		s.Changes = s.Changes || changes(tokens, i)
		s.Returning = s.Returning || token.Depth == 0 && token.Is("RETURNING")
	}
	s.slots = findSlots(tokens)
	return s, nil
}

// WritesRows reports whether the statement is an INSERT, UPDATE, DELETE or their like.
func (s *Statement) WritesRows() bool { return slices.Contains(writingVerbs, s.Verb) }

// IsRoutine reports whether the statement only reads or writes rows, and so leaves its session as it found it.
func (s *Statement) IsRoutine() bool { return s.WritesRows() || slices.Contains(readingVerbs, s.Verb) }

// Parameters returns the names of the parameters, each once, in the order of their first use.
func (s *Statement) Parameters() (names []string) {
	seen := map[string]bool{}
	for _, slot := range s.slots {
		if name := s.Tokens[slot.token].Name(); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

func verb(tokens Tokens) string {
	at := slices.IndexFunc(tokens, func(t Token) bool { return !t.Is("(") })
	first := tokens.At(at)
	if !first.Is("WITH") {
		return strings.ToUpper(first.Text)
	}
	for i := at + 1; i < len(tokens); i++ {
		if t := tokens[i]; t.Depth == first.Depth && (t.Is(writingVerbs...) || t.Is("SELECT")) && !tokens.At(i+1).Is("AS") {
			return strings.ToUpper(t.Text)
		}
	}
	return "SELECT" // in brackets
}

// changes finds what makes a SELECT more than a read. An INSERT or MERGE inside it shows by its INTO.
func changes(tokens Tokens, i int) bool {
	switch token, before := tokens[i], tokens.At(i-1); {
	case before.Is(".", "AS"):
		return false
	case token.Is("UPDATE"):
		return !before.Is("FOR", "KEY")
	case token.Is("NEXTVAL", "SETVAL"):
		return tokens.At(i + 1).Is("(")
	default:
		return token.Is("INTO", "DELETE") || token.Is("VALUE") && before.Is("NEXT")
	}
}

func (s *Statement) refusal(i int) error {
	switch token := s.Tokens[i]; {
	case token.Is(";"):
		return errors.New("a query holds one statement; give each a step of its own")
	case token.Kind == Placeholder:
		return fmt.Errorf("write a parameter as :name, not %s, and give its value under params", expression.Excerpt(token.Text, 30))
	case s.Verb == "LOAD" && token.Is("LOCAL"), s.Verb == "COPY" && token.Is("STDIN", "STDOUT"):
		return fmt.Errorf("%s with %s cannot be used; read files with a file source, and write them with an export step", s.Verb, token.Text)
	case s.Verb == "ATTACH", s.Verb == "VACUUM" && token.Is("INTO"):
		return errors.New("ATTACH and VACUUM INTO cannot be used: a connection reaches only its own file")
	default:
		return nil
	}
}
