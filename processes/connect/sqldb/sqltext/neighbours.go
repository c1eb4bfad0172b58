package sqltext

import "slices"

// dividers end a condition, an assignment or a clause.
var dividers = []string{"AND", "OR", "WHERE", "HAVING", "ON", "SET", "SELECT", "FROM", "JOIN", "UPDATE", "UNION", "GROUP", "ORDER", "RETURNING"}

// Neighbours returns the names in the condition or assignment that a token is part of.
// Among them is the column that a parameter there is compared with or stored in.
func (s *Statement) Neighbours(token int) (names []string) {
	between := false
	for i, t := range s.Tokens {
		switch {
		case t.Is("BETWEEN") || between && t.Is("AND"):
			between = t.Is("BETWEEN")
		case t.Is(dividers...) || t.Depth == 0 && t.Is(","):
			if i > token {
				return names
			}
			names = nil
		case t.Kind == Word || t.Kind == QuotedName:
			names = append(names, t.Name())
		}
	}
	return names
}

// Insertion is the column that a value of an INSERT goes into.
type Insertion struct {
	Table string
	// Column is empty if the statement lists none; Position counts from 0.
	Column   string
	Position int
}

// Inserted finds the column for a token in the VALUES of an INSERT or REPLACE, or in the list that it SELECTs.
func (s *Statement) Inserted(token int) (into Insertion, ok bool) {
	start := slices.IndexFunc(s.Tokens[:token], func(t Token) bool { return t.Depth == 0 && t.Is("VALUES", "VALUE", "SELECT") })
	if s.Verb != "INSERT" && s.Verb != "REPLACE" || start < 0 {
		return into, false
	}
	level := 0
	if !s.Tokens[start].Is("SELECT") {
		level = 1
	}
	for _, t := range s.Tokens[start:token] {
		switch {
		case t.Depth == 0 && (t.Is("SELECT") || level == 1 && t.Is("(")):
			into.Position, ok = 0, true
		case t.Depth == 0 && t.Is(dividers...):
			ok = false
		case t.Depth == level && t.Is(","):
			into.Position++
		}
	}
	var columns []string
	for _, t := range s.Tokens[:start] {
		switch name := t.Name(); {
		case name == "":
		case t.Depth == 0:
			into.Table = name
		default:
			columns = append(columns, name)
		}
	}
	if into.Position < len(columns) {
		into.Column = columns[into.Position]
	}
	return into, ok
}

// IsOrdered reports whether a token stands beside <, <=, >, >= or BETWEEN.
func (s *Statement) IsOrdered(token int) bool {
	t := s.Tokens
	before := token - 1
	if t.At(before).Is("=") {
		before--
	}
	if t.At(before-1).Is("<") || t.At(token+1).Is("<") && t.At(token+2).Is(">") {
		return false // <>
	}
	return t.At(before).Is("<", ">", "BETWEEN", "AND") || t.At(token+1).Is("<", ">", "BETWEEN")
}
