package expression

import (
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// allowance says which missing parts of a path give nil instead of an error.
type allowance int

const (
	allowNone allowance = iota
	allowLast           // what stands just before ?.
	allowAll            // the whole path before ??
)

func (c *compiler) access(node ast.Node, allowMissing bool) evaluator {
	allow := allowNone
	if allowMissing {
		allow = allowAll
	}
	eval, _ := c.path(node, allow)
	return eval
}

// path compiles a.b[0].c. It also reports whether a ?. was passed, after which
// nil carries through to the end of the path.
func (c *compiler) path(node ast.Node, allow allowance) (evaluator, bool) {
	switch n := node.(type) {
	case *ast.ChainNode:
		return c.path(n.Node, allow)
	case *ast.MemberNode:
		base, optional := c.base(n.Node, allow, n.Optional)
		return member(n.Node, base, c.compile(n.Property), optional, n.Optional || allow != allowNone), optional
	case *ast.SliceNode:
		base, optional := c.base(n.Node, allow, n.Optional)
		return c.slice(n, base, optional || allow == allowAll), optional
	default:
		return c.compile(node), false
	}
}

func (c *compiler) base(node ast.Node, allow allowance, optional bool) (evaluator, bool) {
	c.nodes++
	if allow != allowAll {
		allow = allowNone
		if optional {
			allow = allowLast
		}
	}
	eval, passed := c.path(node, allow)
	return eval, passed || optional
}

func member(owner ast.Node, base, property evaluator, allowNil, allowMissing bool) evaluator {
	return func(s *Scope) (any, error) {
		from, err := base(s)
		if err != nil || from == nil && allowNil {
			return nil, err
		}
		key, err := property(s)
		if err != nil {
			return nil, err
		}
		v, found := lookUp(from, key)
		if !found && !allowMissing {
			return nil, missing(pathName(owner), from, key)
		}
		return v, nil
	}
}

func lookUp(from, key any) (v any, found bool) {
	switch from := from.(type) {
	case map[string]any:
		if name, err := asKey(key); err == nil && key != nil {
			v, found = from[name]
		}
	case []any:
		if i, err := asInt(key); err == nil && -len(from) <= i && i < len(from) {
			return from[(i+len(from))%len(from)], true
		}
	}
	return v, found
}

// pathName spells a path of plain names; the parsed tree has lost its numbers.
func pathName(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value
	case *ast.PointerNode:
		return "the item"
	case *ast.ChainNode:
		return pathName(n.Node)
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok {
			return pathName(n.Node) + "." + name.Value
		}
		return pathName(n.Node) + "[…]"
	default:
		return "the value"
	}
}

func missing(owner string, from, key any) error {
	name := Excerpt(Text(key), 60)
	switch from := from.(type) {
	case map[string]any:
		return fmt.Errorf("%s has %s", owner, NoField(name, slices.Sorted(maps.Keys(from))))
	case []any:
		if _, err := asInt(key); err == nil {
			return fmt.Errorf("%s has no item %s; its length is %d and the first item is 0", owner, name, len(from))
		}
	}
	return fmt.Errorf("%s is %s, so it has no field %q", owner, kindOf(from), name)
}

func (c *compiler) slice(n *ast.SliceNode, base evaluator, allowNil bool) evaluator {
	bounds := []evaluator{constant(number(0)), constant(number(maxWhole))}
	for i, node := range []ast.Node{n.From, n.To} {
		if node != nil {
			bounds[i] = c.compile(node)
		}
	}
	return func(s *Scope) (any, error) {
		v, err := base(s)
		if err != nil || v == nil && allowNil {
			return nil, err
		}
		values, err := evalAll(s, bounds)
		if err != nil {
			return nil, err
		}
		ends, err := each(values, asInt)
		if err != nil {
			return nil, err
		}
		switch v := v.(type) {
		case []any:
			return cut(v, ends[0], ends[1]), nil
		case string:
			return string(cut([]rune(v), ends[0], ends[1])), s.spend(len(v))
		default:
			return nil, needs("a list or text", v)
		}
	}
}

func cut[T any](items []T, from, to int) []T {
	clamp := func(i int) int {
		if i < 0 {
			i += len(items)
		}
		return min(max(i, 0), len(items))
	}
	from, to = clamp(from), clamp(to)
	return items[min(from, to):to:to]
}
