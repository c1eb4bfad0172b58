package expression

import "github.com/expr-lang/expr/ast"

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
		allowMissing := n.Optional || allow != allowNone
		c.refer(n.Node, n.Property, allowMissing)
		return member(c.finder(n.Node, n.Property), base, c.compile(n.Property), optional, allowMissing), optional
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

func member(f finder, base, property evaluator, allowNil, allowMissing bool) evaluator {
	return func(s *Scope) (any, error) {
		from, err := base(s)
		if err != nil || from == nil && allowNil {
			return nil, err
		}
		key, err := property(s)
		if err != nil {
			return nil, err
		}
		v, found, err := f.find(s, from, key)
		if !found && err == nil && !allowMissing {
			return nil, f.missing(from, key)
		}
		return v, err
	}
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
