package expression

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/shopspring/decimal"
)

type operator func(a, b any) (any, error)

var operators = map[string]operator{
	"+":          add,
	"-":          subtract,
	"*":          multiply,
	"/":          divide,
	"%":          arithmetic("divide", remainder),
	"**":         arithmetic("take the power of", power),
	"^":          arithmetic("take the power of", power),
	"==":         func(a, b any) (any, error) { return equal(a, b), nil },
	"!=":         func(a, b any) (any, error) { return !equal(a, b), nil },
	"<":          ordering(func(order int) bool { return order < 0 }),
	"<=":         ordering(func(order int) bool { return order <= 0 }),
	">":          ordering(func(order int) bool { return order > 0 }),
	">=":         ordering(func(order int) bool { return order >= 0 }),
	"..":         span,
	"contains":   onTexts(strings.Contains),
	"startsWith": onTexts(strings.HasPrefix),
	"endsWith":   onTexts(strings.HasSuffix),
}

func (c *compiler) unary(n *ast.UnaryNode) evaluator {
	operand := c.compile(n.Node)
	if n.Operator == "not" || n.Operator == "!" {
		return func(s *Scope) (any, error) {
			holds, err := operand.holds(s)
			return !holds, err
		}
	}
	negate := n.Operator == "-"
	return func(s *Scope) (any, error) {
		v, err := operand(s)
		if err != nil {
			return nil, err
		}
		if length, ok := v.(time.Duration); ok && negate {
			return -length, nil
		}
		d, err := as[decimal.Decimal](v)
		if negate {
			d = d.Neg()
		}
		return d, err
	}
}

func (c *compiler) binary(n *ast.BinaryNode) evaluator {
	switch n.Operator {
	case "??":
		return coalesce(c.fallible(n.Left), c.branch(n.Right))
	case "and", "&&":
		return logical(c.compile(n.Left), c.branch(n.Right), false)
	case "or", "||":
		return logical(c.compile(n.Left), c.branch(n.Right), true)
	case "in":
		return c.in(n)
	case "matches":
		return apply(c.matcher(n.Right), c.compile(n.Left), c.compile(n.Right))
	}
	op, ok := operators[n.Operator]
	if !ok {
		return c.fail("unknown operator %q", n.Operator)
	}
	return apply(op, c.compile(n.Left), c.compile(n.Right))
}

// fallible compiles what stands before a ??. In `a ?? b ?? c` that is both a and b.
func (c *compiler) fallible(node ast.Node) evaluator {
	if n, ok := node.(*ast.BinaryNode); ok && n.Operator == "??" {
		return coalesce(c.fallible(n.Left), c.fallible(n.Right))
	}
	return c.access(node, true)
}

func coalesce(left, right evaluator) evaluator {
	return func(s *Scope) (any, error) {
		if v, err := left(s); v != nil || err != nil {
			return v, err
		}
		return right(s)
	}
}

func logical(left, right evaluator, decisive bool) evaluator {
	return func(s *Scope) (any, error) {
		if holds, err := left.holds(s); holds == decisive || err != nil {
			return holds, err
		}
		return right.holds(s)
	}
}

func apply(op operator, left, right evaluator) evaluator {
	return func(s *Scope) (any, error) {
		a, err := left(s)
		if err != nil {
			return nil, err
		}
		b, err := right(s)
		if err != nil {
			return nil, err
		}
		if s.read(a) != nil || s.read(b) != nil {
			return nil, errTooMuch
		}
		return s.made(op(a, b))
	}
}

func arithmetic(verb string, op func(a, b decimal.Decimal) (decimal.Decimal, error)) operator {
	return func(a, b any) (any, error) {
		if x, y, ok := both[decimal.Decimal](a, b); ok {
			return op(x, y)
		}
		return nil, mismatch(verb, a, b)
	}
}

func both[T any](a, b any) (x, y T, ok bool) {
	if x, ok = a.(T); ok {
		y, ok = b.(T)
	}
	return x, y, ok
}

func add(a, b any) (any, error) {
	if x, y, ok := both[decimal.Decimal](a, b); ok {
		return settle(x.Add(y))
	}
	if x, y, ok := both[string](a, b); ok {
		return x + y, nil
	}
	if length, ok := b.(time.Duration); ok {
		return shift(a, length)
	}
	if length, ok := a.(time.Duration); ok {
		return shift(b, length)
	}
	return nil, mismatch("add", a, b)
}

func subtract(a, b any) (any, error) {
	if x, y, ok := both[decimal.Decimal](a, b); ok {
		return settle(x.Sub(y))
	}
	if length, ok := b.(time.Duration); ok {
		return shift(a, -length)
	}
	if x, y, ok, err := bothTimes(a, b); ok {
		if err != nil {
			return nil, err
		}
		return between(y, x)
	}
	return nil, mismatch("subtract", a, b)
}

func multiply(a, b any) (any, error) {
	if x, y, ok := both[decimal.Decimal](a, b); ok {
		return settle(x.Mul(y))
	}
	for _, pair := range [][2]any{{a, b}, {b, a}} {
		length, isLength := pair[0].(time.Duration)
		if factor, ok := pair[1].(decimal.Decimal); ok && isLength {
			return durationOf(nanoseconds(length).Mul(factor))
		}
	}
	return nil, mismatch("multiply", a, b)
}

func divide(a, b any) (any, error) {
	if x, y, ok := both[decimal.Decimal](a, b); ok {
		return quotient(x, y)
	}
	if length, ok := a.(time.Duration); ok {
		switch b := b.(type) {
		case time.Duration:
			return quotient(nanoseconds(length), nanoseconds(b))
		case decimal.Decimal:
			part, err := quotient(nanoseconds(length), b)
			if err != nil {
				return nil, err
			}
			return durationOf(part)
		}
	}
	return nil, mismatch("divide", a, b)
}

func (c *compiler) in(n *ast.BinaryNode) evaluator {
	c.refer(n.Right, n.Left, true)
	f, left, right := c.finder(n.Right, n.Left), c.compile(n.Left), c.compile(n.Right)
	return func(s *Scope) (any, error) {
		item, err := left(s)
		if err != nil {
			return nil, err
		}
		collection, err := right(s)
		if err != nil {
			return nil, err
		}
		if err := s.read(item); err != nil {
			return nil, err
		}
		switch list := collection.(type) {
		case []any:
			return slices.ContainsFunc(list, func(other any) bool { return equal(item, other) }), s.read(collection)
		case map[string]any:
			_, found, err := f.find(s, collection, item)
			return found, err
		default:
			return nil, needs("a list or an object after `in`", collection)
		}
	}
}

const maxSpan = 1_000_000

func span(a, b any) (any, error) {
	ends, err := each([]any{a, b}, asInt)
	if err != nil {
		return nil, err
	}
	count := max(0, ends[1]-ends[0]+1)
	if count > maxSpan {
		return nil, fmt.Errorf("a range holds at most %d numbers; to test one, write low <= x <= high", maxSpan)
	}
	list := make([]any, count)
	for i := range list {
		list[i] = number(ends[0] + i)
	}
	return list, nil
}

func onTexts(test func(a, b string) bool) operator {
	return func(a, b any) (any, error) {
		if x, y, ok := both[string](a, b); ok {
			return test(x, y), nil
		}
		return nil, fmt.Errorf("needs text on both sides, not %s and %s", describe(a), describe(b))
	}
}

// matcher compiles a pattern once when it is written in place.
func (c *compiler) matcher(pattern ast.Node) operator {
	if literal, ok := pattern.(*ast.StringNode); ok {
		re, err := compilePattern(literal.Value)
		if err != nil {
			c.fail("%w", err)
		}
		return onTexts(func(text, _ string) bool { return re.MatchString(text) })
	}
	return func(a, b any) (any, error) {
		texts, err := each([]any{a, b}, as[string])
		if err != nil {
			return nil, err
		}
		re, err := compilePattern(texts[1])
		return err == nil && re.MatchString(texts[0]), err
	}
}

func compilePattern(pattern string) (*regexp.Regexp, error) {
	if len(pattern) > 1000 {
		return nil, needs("a pattern of at most 1,000 characters", pattern)
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("bad pattern: %s", Excerpt(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 120))
	}
	return re, nil
}
