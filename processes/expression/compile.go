package expression

import (
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// maxNodes also counts the parts that `a < b < c` and `a ?: b` use twice.
const maxNodes = 10_000

// compiler turns a parsed tree into closures and keeps the first error.
type compiler struct {
	reads []Reference
	// branches counts the conditions that decide whether the node in hand is worked out.
	branches int
	numbers  map[int]string
	locals   []string // let and # names in view; the index is the slot in Scope.locals
	slots    int
	nodes    int
	err      error
}

func (c *compiler) fail(format string, args ...any) evaluator {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return nil
}

func (c *compiler) compile(node ast.Node) evaluator {
	if c.nodes++; c.nodes > maxNodes || c.err != nil {
		return c.fail("the expression has more than %d parts", maxNodes)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(nil)
	case *ast.BoolNode:
		return constant(n.Value)
	case *ast.StringNode:
		if key, ok := c.numbers[n.Location().From]; ok {
			return constant(key)
		}
		return constant(n.Value)
	case *ast.IntegerNode:
		number, err := parseLiteral(c.numbers[n.Location().From])
		if err != nil {
			return c.fail("%w", err)
		}
		return constant(number)
	case *ast.IdentifierNode:
		return c.name(n.Value)
	case *ast.PointerNode:
		return c.name("#" + n.Name)
	case *ast.ChainNode, *ast.MemberNode, *ast.SliceNode:
		return c.access(n, false)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(name.Value, n.Arguments)
		}
		return c.fail("values have no methods; use a function, such as upper(record.name)")
	case *ast.VariableDeclaratorNode:
		return c.let(n)
	case *ast.ArrayNode:
		return c.list(n)
	case *ast.MapNode:
		return c.object(n)
	default:
		return c.fail("`%s` cannot be used in an expression", Excerpt(node.String(), 60))
	}
}

func (c *compiler) compileAll(nodes []ast.Node) []evaluator {
	evals := make([]evaluator, len(nodes))
	for i, node := range nodes {
		evals[i] = c.compile(node)
	}
	return evals
}

func evalAll(s *Scope, evals []evaluator) (values []any, err error) {
	values = make([]any, len(evals))
	for i, eval := range evals {
		if values[i], err = eval(s); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (c *compiler) name(name string) evaluator {
	for slot, local := range slices.Backward(c.locals) {
		if local == name {
			return func(s *Scope) (any, error) { return s.locals[slot], nil }
		}
	}
	if root, ok := roots[name]; ok {
		c.reads = append(c.reads, Reference{Root: name})
		return root
	}
	hint := Suggest(name, slices.AppendSeq(slices.Clone(c.locals), maps.Keys(roots)))
	if name == "now" || name == "today" {
		hint = "; write " + name + "()"
	}
	if hint == "" {
		hint = "; start from record, steps, vars, trigger or run, or put text in quotes"
	}
	return c.fail("unknown name %q%s", name, hint)
}

// within compiles node with more names in view, and returns the first one's slot.
func (c *compiler) within(node ast.Node, names ...string) (evaluator, int) {
	slot := len(c.locals)
	c.locals = append(c.locals, names...)
	c.slots = max(c.slots, len(c.locals))
	eval := c.compile(node)
	c.locals = c.locals[:slot]
	return eval, slot
}

func (c *compiler) let(n *ast.VariableDeclaratorNode) evaluator {
	value := c.compile(n.Value)
	body, slot := c.within(n.Expr, n.Name)
	return func(s *Scope) (any, error) {
		v, err := value(s)
		if err != nil {
			return nil, err
		}
		s.locals[slot] = v
		return body(s)
	}
}

func (c *compiler) conditional(n *ast.ConditionalNode) evaluator {
	condition, then, otherwise := c.compile(n.Cond), c.branch(n.Exp1), c.branch(n.Exp2)
	return func(s *Scope) (any, error) {
		holds, err := condition.holds(s)
		if err != nil {
			return nil, err
		}
		if holds {
			return then(s)
		}
		return otherwise(s)
	}
}

func (e evaluator) holds(s *Scope) (bool, error) {
	v, err := e(s)
	if err != nil {
		return false, err
	}
	return asBool(v)
}

func (c *compiler) list(n *ast.ArrayNode) evaluator {
	items := c.compileAll(n.Nodes)
	return func(s *Scope) (any, error) { return s.made(evalAll(s, items)) }
}

func (c *compiler) object(n *ast.MapNode) evaluator {
	var parts []evaluator
	for _, node := range n.Pairs {
		if pair, ok := node.(*ast.PairNode); ok {
			parts = append(parts, c.compile(pair.Key), c.compile(pair.Value))
		}
	}
	return func(s *Scope) (any, error) {
		values, err := evalAll(s, parts)
		if err != nil {
			return nil, err
		}
		object := make(map[string]any, len(values)/2)
		for pair := range slices.Chunk(values, 2) {
			key, err := asKey(pair[0])
			if err != nil {
				return nil, err
			}
			object[key] = pair[1]
		}
		return s.made(object, nil)
	}
}
