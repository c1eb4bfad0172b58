// Package expression owns users' data and what is computed from it: JSON with
// exact decimals, bare expressions, and text with {{ }}.
//
// Data is nil, bool, string, decimal.Decimal, []any or map[string]any, and is
// never changed once made. Expressions may also give a time.Time, a
// time.Duration or Markup; Plain turns those into text.
//
// The syntax and parser are expr's. Its machine computes in floats and reads a
// missing field as nil, so the parsed tree is compiled to closures here instead.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Scope is what an expression can see. One goroutine uses it at a time; its
// maps are only read, so scopes may share them.
type Scope struct {
	Record                    any
	Steps, Vars, Trigger, Run map[string]any
	// Given holds the names that only some places have: item, records, status and error.
	Given map[string]func() (any, error)
	// Now is the clock behind now(); nil is the system's.
	Now func() time.Time
	// Unwritten names the files that a dry run has left out so far. It is for later steps, and no expression sees it.
	Unwritten []string

	locals []any
	spent  int
}

// roots are the names an expression can start from.
var roots = map[string]evaluator{
	"record":  func(s *Scope) (any, error) { return s.Record, nil },
	"steps":   func(s *Scope) (any, error) { return s.Steps, nil },
	"vars":    func(s *Scope) (any, error) { return s.Vars, nil },
	"trigger": func(s *Scope) (any, error) { return s.Trigger, nil },
	"run":     func(s *Scope) (any, error) { return s.Run, nil },
	"null":    constant(nil),
	"item":    given("item", "a step with for_each"),
	"records": given("records", "the steps under after"),
	"status":  given("status", "the columns of an export"),
	"error":   given("error", "the columns of an export"),
}

func given(name, where string) evaluator {
	return func(s *Scope) (any, error) {
		if value := s.Given[name]; value != nil {
			return value()
		}
		return nil, fmt.Errorf("only %s can read %s", where, name)
	}
}

type evaluator func(*Scope) (any, error)

func constant(v any) evaluator {
	return func(*Scope) (any, error) { return v, nil }
}

// Expr is a compiled bare expression, safe for concurrent use. The zero Expr gives nil.
type Expr struct {
	source string
	eval   evaluator
	slots  int
	reads  []Reference
}

// Compile checks an expression's syntax, names and functions.
func Compile(source string) (Expr, error) {
	source = strings.TrimSpace(source)
	if source == "" {
		return Expr{}, errors.New("the expression is empty")
	}
	if strings.HasPrefix(source, "{{") {
		return Expr{}, errors.New("this is a bare expression: leave out the {{ }}")
	}
	root, numbers, err := parse(source)
	if err != nil {
		return Expr{}, err
	}
	c := compiler{numbers: numbers}
	eval := c.compile(root)
	if c.err != nil {
		return Expr{}, c.err
	}
	return Expr{source: source, eval: eval, slots: c.slots, reads: c.reads}, nil
}

// UnmarshalText compiles text; blank text gives the zero Expr.
func (e *Expr) UnmarshalText(text []byte) (err error) {
	*e = Expr{}
	if source := string(text); strings.TrimSpace(source) != "" {
		*e, err = Compile(source)
	}
	return err
}

// IsZero reports whether no expression was given.
func (e Expr) IsZero() bool { return e.eval == nil }

// Reads reports whether the expression names a root, such as item.
func (e Expr) Reads(root string) bool {
	return slices.ContainsFunc(e.reads, func(r Reference) bool { return r.Root == root })
}

// ReadsData reports whether the expression names anything but vars, and so may give what the file's author did not write.
func (e Expr) ReadsData() bool {
	return slices.ContainsFunc(e.reads, func(r Reference) bool { return r.Root != "vars" && r.Root != "null" })
}

// String returns the expression as written.
func (e Expr) String() string { return e.source }

// Eval computes the value. An error is one line that starts with the expression.
func (e Expr) Eval(s *Scope) (any, error) {
	if e.eval == nil {
		return nil, nil
	}
	s.spent = 0
	if len(s.locals) < e.slots {
		s.locals = make([]any, e.slots)
	}
	v, err := e.eval(s)
	clear(s.locals)
	if err != nil {
		return nil, e.explain(err)
	}
	return v, nil
}

// Bool computes a condition. Anything but true or false is an error.
func (e Expr) Bool(s *Scope) (bool, error) {
	v, err := e.Eval(s)
	if err != nil {
		return false, err
	}
	b, err := asBool(v)
	if err != nil {
		return false, e.explain(err)
	}
	return b, nil
}

func (e Expr) explain(err error) error {
	return fmt.Errorf("%s: %w", Excerpt(e.source, 80), err)
}
