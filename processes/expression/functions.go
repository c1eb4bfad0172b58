package expression

import (
	"fmt"
	"maps"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"
)

// function takes between least and most evaluated arguments.
type function struct {
	least, most int
	run         func(s *Scope, args []any) (any, error)
	// parameters, where given, also check text that is written in the call, before any record meets it.
	parameters []parameter
	// shallow functions neither walk their arguments nor make anything large, and so cost nothing.
	shallow bool
}

const unlimited = maxNodes

// functions holds every function that takes plain values; loops holds those that take a condition.
var functions = gather(basicFunctions, dateFunctions, workdayFunctions, moneyFunctions)

func gather(groups ...map[string]function) map[string]function {
	all := map[string]function{}
	for _, group := range groups {
		maps.Copy(all, group)
	}
	return all
}

var basicFunctions = map[string]function{
	"type":   shallow(one(anything, typeName)),
	"len":    {least: 1, most: 1, run: length, shallow: true},
	"string": one(anything, sure(Text)),

	"number": one(anything, toNumber),
	"float":  one(anything, toNumber),
	"int":    one(toNumber, settled(func(d decimal.Decimal) decimal.Decimal { return d.Truncate(0) })),
	"abs":    one(anything, absolute),
	"ceil":   one(as[decimal.Decimal], settled(decimal.Decimal.Ceil)),
	"floor":  one(as[decimal.Decimal], settled(decimal.Decimal.Floor)),
	"round":  two(as[decimal.Decimal], asInt, round).orElse(number(0)),
	"max":    spread(extreme(1)),
	"min":    spread(extreme(-1)),
	"mean":   spread(mean),
	"median": spread(median),

	"upper":       one(as[string], sure(strings.ToUpper)),
	"lower":       one(as[string], sure(strings.ToLower)),
	"trim":        two(as[string], as[string], sure2(strings.Trim)).orElse(" \t\r\n\u00a0"),
	"trimPrefix":  two(as[string], as[string], sure2(strings.TrimPrefix)),
	"trimSuffix":  two(as[string], as[string], sure2(strings.TrimSuffix)),
	"hasPrefix":   two(as[string], as[string], sure2(strings.HasPrefix)),
	"hasSuffix":   two(as[string], as[string], sure2(strings.HasSuffix)),
	"indexOf":     two(as[string], as[string], position(strings.Index)),
	"lastIndexOf": two(as[string], as[string], position(strings.LastIndex)),
	"split":       splitter(strings.SplitN),
	"splitAfter":  splitter(strings.SplitAfterN),
	"replace":     {least: 3, most: 3, run: replace},
	"repeat":      two(as[string], asInt, repeat),
	"join":        two(as[[]any], as[string], join).orElse(""),
	"toJSON":      one(anything, toJSON),
	"fromJSON":    one(as[string], fromJSON),
	"toBase64":    one(as[string], sure(toBase64)),
	"fromBase64":  one(as[string], fromBase64),
	"table":       function{least: 2, most: 2, run: table}.orElse(nil),

	"first":     shallow(one(as[[]any], itemAt(0))),
	"last":      shallow(one(as[[]any], itemAt(-1))),
	"get":       {least: 2, most: 2}, // It is compiled as a path.
	"take":      two(as[[]any], asInt, sure2(func(list []any, n int) []any { return cut(list, 0, max(n, 0)) })),
	"reverse":   one(as[[]any], sure(reverse)),
	"sort":      two(as[[]any], anything, func(list []any, order any) ([]any, error) { return sortedBy(list, list, order) }).orElse("asc"),
	"uniq":      one(as[[]any], uniq),
	"flatten":   one(as[[]any], sure(func(list []any) []any { return flatten([]any{}, list) })),
	"concat":    {least: 1, most: unlimited, run: concat},
	"keys":      one(as[map[string]any], entries(func(name string, _ any) any { return name })),
	"values":    one(as[map[string]any], entries(func(_ string, v any) any { return v })),
	"toPairs":   one(as[map[string]any], entries(func(name string, v any) any { return []any{name, v} })),
	"fromPairs": one(as[[]any], fromPairs),
	"merge":     {least: 1, most: unlimited, run: merge},
}

func (c *compiler) call(name string, nodes []ast.Node) evaluator {
	if loop, ok := loops[name]; ok {
		return c.loop(name, loop, nodes)
	}
	f, ok := functions[name]
	if !ok {
		return c.fail("unknown function %q%s", name, suggestFunction(name))
	}
	if len(nodes) < f.least || len(nodes) > f.most {
		return c.fail("%s() takes %s, not %d", name, f.arity(), len(nodes))
	}
	if err := f.checkWritten(nodes); err != nil {
		return c.fail("%s(): %w", name, err)
	}
	switch name {
	case "get":
		c.refer(nodes[0], nodes[1], true)
		return member(c.finder(nodes[0], nodes[1]), c.compile(nodes[0]), c.compile(nodes[1]), true, true)
	case "table":
		nodes = keepColumnOrder(nodes)
	}
	evals := c.compileAll(nodes)
	return func(s *Scope) (any, error) {
		args, err := evalAll(s, evals)
		if err != nil {
			return nil, err
		}
		if !f.shallow && s.read(args) != nil {
			return nil, errTooMuch
		}
		v, err := f.run(s, args)
		if err != nil {
			return nil, fmt.Errorf("%s(): %w", name, err)
		}
		if f.shallow {
			return v, nil
		}
		return s.made(v, nil)
	}
}

func (f function) checkWritten(nodes []ast.Node) error {
	for i, convert := range f.parameters[:min(len(nodes), len(f.parameters))] {
		if text, ok := nodes[i].(*ast.StringNode); ok {
			if _, err := convert(text.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f function) arity() string {
	switch {
	case f.most == unlimited:
		return fmt.Sprintf("%d or more values", f.least)
	case f.least != f.most:
		return fmt.Sprintf("%d to %d values", f.least, f.most)
	case f.least == 1:
		return "1 value"
	default:
		return fmt.Sprintf("%d values", f.least)
	}
}

// one makes a function of one argument from a check of its type and the work itself.
func one[A, R any](first func(any) (A, error), work func(A) (R, error)) function {
	return function{least: 1, most: 1, run: func(_ *Scope, args []any) (any, error) {
		a, err := first(args[0])
		if err != nil {
			return nil, err
		}
		return work(a)
	}}
}

func two[A, B, R any](first func(any) (A, error), second func(any) (B, error), work func(A, B) (R, error)) function {
	return function{least: 2, most: 2, run: func(_ *Scope, args []any) (any, error) {
		a, err := first(args[0])
		if err != nil {
			return nil, err
		}
		b, err := second(args[1])
		if err != nil {
			return nil, err
		}
		return work(a, b)
	}}
}

// spread makes a function that takes values, lists of them, or both.
func spread(work func([]any) (any, error)) function {
	return function{least: 1, most: unlimited, run: func(_ *Scope, args []any) (any, error) {
		values := flatten(nil, args)
		if len(values) == 0 {
			return nil, errEmptyList
		}
		return work(values)
	}}
}

// orElse makes the last argument optional.
func (f function) orElse(fallback any) function {
	return function{least: f.least - 1, most: f.most, run: func(s *Scope, args []any) (any, error) {
		if len(args) < f.most {
			args = append(args, fallback)
		}
		return f.run(s, args)
	}}
}

func shallow(f function) function {
	f.shallow = true
	return f
}

func anything(v any) (any, error) { return v, nil }

func sure[A, R any](work func(A) R) func(A) (R, error) {
	return func(a A) (R, error) { return work(a), nil }
}

func sure2[A, B, R any](work func(A, B) R) func(A, B) (R, error) {
	return func(a A, b B) (R, error) { return work(a, b), nil }
}
