package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

// Reference is a root that an expression starts from, or a name that it looks up there.
type Reference struct {
	Root string
	// Name is a variable under vars, and a step id under steps or records. It is empty for the root itself.
	Name string
	// Optional says that a missing name gives nil, as with ?. and ??.
	Optional bool
	// Guarded says that the expression gets this far only if some condition in it allows.
	Guarded bool
}

// refer notes the looking up of a key, if it is a step or variable that is written out.
func (c *compiler) refer(owner, key ast.Node, optional bool) {
	name, written := key.(*ast.StringNode)
	if !written {
		return
	}
	r := Reference{Name: name.Value, Optional: optional, Guarded: c.branches > 0}
	switch {
	case c.isRoot(owner, "steps"):
		r.Root = "steps"
	case c.isRoot(owner, "vars"):
		r.Root = "vars"
	case c.isRecordsSteps(owner):
		r.Root = "records"
	default:
		return
	}
	c.reads = append(c.reads, r)
}

// isRecordsSteps knows records[0].steps, and .steps in a loop of an expression that reads records.
func (c *compiler) isRecordsSteps(node ast.Node) bool {
	path, ok := node.(*ast.MemberNode)
	if !ok {
		return false
	}
	if name, ok := path.Property.(*ast.StringNode); !ok || name.Value != "steps" {
		return false
	}
	switch owner := path.Node.(type) {
	case *ast.MemberNode:
		return c.isRoot(owner.Node, "records")
	case *ast.PointerNode:
		return slices.Contains(c.reads, Reference{Root: "records"})
	default:
		return false
	}
}

// branch compiles a node that is not always worked out.
func (c *compiler) branch(node ast.Node) evaluator {
	c.branches++
	defer func() { c.branches-- }()
	return c.compile(node)
}

// References lists what the expression names. The slice is shared.
func (e Expr) References() []Reference { return e.reads }

// References lists what the template's expressions name.
func (t Template) References() []Reference {
	return referencesOf(t.parts, func(p Part) []Reference { return p.Expr.reads })
}

// References lists what the tree's templates name. The slice is shared.
func (t Tree) References() []Reference { return t.reads }

// References lists what the values name.
func (f Fields) References() []Reference {
	return referencesOf(f, func(f Field) []Reference { return slices.Concat(f.Value.reads, f.computed.reads) })
}

// referencesOf gives each reference once, so that a deep tree does not hold copies at every level.
func referencesOf[Item any](items []Item, of func(Item) []Reference) (all []Reference) {
	seen := map[Reference]bool{}
	for _, item := range items {
		for _, r := range of(item) {
			if !seen[r] {
				all, seen[r] = append(all, r), true
			}
		}
	}
	return all
}

// Terms splits a condition at each && that binds loosest, so that all terms hold when it does.
// Terms that differ only in spacing or quotes come out the same.
func (e Expr) Terms() []string {
	tokens, _ := lexer.Lex(file.NewSource(e.source)) // it has compiled
	var words []string
	var ends []int
	depth, divisible := 0, true
	for _, token := range tokens {
		switch {
		case token.Kind == lexer.EOF:
			continue
		case token.Is(lexer.Bracket, "(", "[", "{"):
			depth++
		case token.Kind == lexer.Bracket:
			depth--
		case depth == 0 && token.Is(lexer.Operator, "&&", "and"):
			ends = append(ends, len(words))
		case depth == 0 && token.Is(lexer.Operator, "||", "or", "?", "?:", ";", "|", "if"):
			divisible = false
		}
		words = append(words, token.String())
	}
	if len(words) == 0 {
		return nil
	}
	if !divisible {
		ends = nil
	}
	var terms []string
	start := 0
	for _, end := range append(ends, len(words)) {
		terms, start = append(terms, strings.Join(words[start:end], " ")), end+1
	}
	return terms
}
