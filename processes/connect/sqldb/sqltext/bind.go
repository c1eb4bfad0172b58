package sqltext

import (
	"fmt"
	"strings"
)

// MaxValues is how many values one statement can bind: SQLite's limit, the lowest of the three.
const MaxValues = 32766

// slot is where a parameter stands.
type slot struct {
	token int
	// list is set when it is alone in the brackets of an IN, and among when it has company there.
	list, among bool
}

func findSlots(tokens Tokens) (slots []slot) {
	var inIn []bool // for each bracket that is open
	for i, token := range tokens {
		before, after := tokens.At(i-1), tokens.At(i+1)
		switch {
		case token.Is("("):
			inIn = append(inIn, before.Is("IN") && !after.Is("SELECT", "WITH"))
		case token.Is(")") && len(inIn) > 0:
			inIn = inIn[:len(inIn)-1]
		case token.Kind == Parameter:
			inside := len(inIn) > 0 && inIn[len(inIn)-1]
			alone := inside && before.Is("(") && after.Is(")")
			slots = append(slots, slot{token: i, list: alone, among: inside && !alone})
		}
	}
	return slots
}

// Place returns the SQL that stands for one value of the parameter at a token's index.
type Place func(token int, value any) (sql string, err error)

// Bind returns the statement with what place gives for each parameter, or for each item of a list in IN (:name).
func (s *Statement) Bind(values map[string]any, place Place) (string, error) {
	var out strings.Builder
	from, count := 0, 0
	for _, slot := range s.slots {
		token := s.Tokens[slot.token]
		value := values[token.Name()]
		items, isList := value.([]any)
		switch {
		case isList && slot.among:
			return "", fmt.Errorf("%s is a list, so it must stand alone in its brackets: IN (%s)", token.Text, token.Text)
		case !isList || !slot.list:
			items = []any{value}
		case len(items) == 0:
			first, last, sql := s.emptyList(slot.token)
			out.WriteString(s.text[from:first.Start] + sql)
			from = last.end()
			continue
		}
		if count += len(items); count > MaxValues {
			return "", fmt.Errorf("with %s the query has %d values; the limit is %d", token.Text, count, MaxValues)
		}
		out.WriteString(s.text[from:token.Start])
		for i, item := range items {
			sql, err := place(slot.token, item)
			if err != nil {
				return "", fmt.Errorf("%s: %w", token.Text, err)
			}
			if i > 0 {
				out.WriteString(", ")
			}
			out.WriteString(sql)
		}
		from = token.end()
	}
	out.WriteString(s.text[from:])
	return out.String(), nil
}

// emptyList returns the tokens to replace so that IN is false and NOT IN is true. IN (NULL) would be neither.
func (s *Statement) emptyList(parameter int) (first, last Token, sql string) {
	switch t := s.Tokens; {
	case s.Dialect != Postgres:
		return t[parameter], t[parameter], "SELECT NULL FROM (SELECT 1) AS one WHERE 0"
	case t.At(parameter - 3).Is("NOT"):
		return t[parameter-3], t[parameter+1], " <> ALL ('{}')"
	default:
		return t[parameter-2], t[parameter+1], " = ANY ('{}')"
	}
}
