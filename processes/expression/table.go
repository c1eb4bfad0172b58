package expression

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// cellWeight is about what a cell's tags, style and padding come to.
const cellWeight = 200

var errColumnOrder = errors.New(`an object does not keep its order; list the columns, as in [{Invoice: "id"}, {Total: "amount"}]`)

// column is a heading, the field that it shows, and each row's text.
type column struct {
	heading, path string
	cells         []string
}

// table is table(list, columns).
func table(s *Scope, args []any) (any, error) {
	rows, err := as[[]any](args[0])
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if _, ok := row.(map[string]any); !ok {
			return nil, needs("an object for each row", row)
		}
	}
	columns, err := columnsOf(args[1], rows)
	if err != nil {
		return nil, err
	}
	if err := affordable(len(rows)+1, len(columns)*cellWeight); err != nil {
		return nil, err
	}
	for i := range columns {
		if err := columns[i].fill(s, rows); err != nil {
			return nil, err
		}
	}
	return markup(columns), nil
}

func columnsOf(chosen any, rows []any) ([]column, error) {
	switch chosen := chosen.(type) {
	case nil:
		return each(fieldsOf(rows), sure(func(name string) column { return column{heading: name, path: name} }))
	case []any:
		return each(chosen, columnOf)
	default:
		return each([]any{chosen}, columnOf)
	}
}

// columnOf reads "field" or {Heading: "field"}.
func columnOf(v any) (column, error) {
	if path, ok := v.(string); ok {
		return column{heading: path, path: path}, nil
	}
	object, _ := v.(map[string]any)
	if len(object) > 1 {
		return column{}, errColumnOrder
	}
	for heading, field := range object {
		if path, ok := field.(string); ok {
			return column{heading: heading, path: path}, nil
		}
		v = field
	}
	return column{}, needs(`a field's name for each column, as in ["id", {Total: "amount"}]`, v)
}

func fieldsOf(rows []any) []string {
	names := map[string]bool{}
	for _, row := range rows {
		object, _ := row.(map[string]any)
		for name := range object {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// fill leaves a cell blank where its row lacks the field. One that every row lacks is a mistake.
func (c *column) fill(s *Scope, rows []any) error {
	c.cells = make([]string, len(rows))
	f := finder{owner: &ast.PointerNode{}, anyCase: true}
	known := len(rows) == 0
	for i, row := range rows {
		v, found, err := f.follow(s, row, c.path)
		if err != nil {
			return err
		}
		c.cells[i], known = Text(v), known || found
		if err := s.spend(len(c.cells[i])); err != nil {
			return err
		}
	}
	if !known {
		return fmt.Errorf("the rows have %s", NoField(Excerpt(c.path, 60), fieldsOf(rows)))
	}
	return nil
}

// follow reads a dotted path. A field whose own name holds the dots, such as "Inv. No.", comes first.
func (f finder) follow(s *Scope, from any, path string) (any, bool, error) {
	for from != nil {
		v, found, err := f.find(s, from, keyIn(from, path))
		name, rest, dotted := strings.Cut(path, ".")
		if found || err != nil || !dotted {
			return v, found, err
		}
		if from, found, err = f.find(s, from, keyIn(from, name)); !found || err != nil {
			return nil, false, err
		}
		path = rest
	}
	return nil, true, nil
}

func keyIn(from any, name string) any {
	if _, ok := from.([]any); ok {
		if index, err := strconv.Atoi(name); err == nil {
			return number(index)
		}
	}
	return name
}

// keepColumnOrder turns objects written in the call into lists of columns, while their order is
// still known: table(list, {B: "b", A: "a"}) and table(map(list, {B: .b, A: .a})).
func keepColumnOrder(args []ast.Node) []ast.Node {
	var columns []ast.Node
	switch last := args[len(args)-1].(type) {
	case *ast.MapNode:
		if len(args) == 1 {
			return args
		}
		for _, pair := range last.Pairs {
			columns = append(columns, &ast.MapNode{Pairs: []ast.Node{pair}})
		}
	case *ast.BuiltinNode:
		if len(args) == 1 && last.Name == "map" {
			columns = writtenNames(last.Arguments[len(last.Arguments)-1])
		}
	}
	if columns == nil {
		return args
	}
	return []ast.Node{args[0], &ast.ArrayNode{Nodes: columns}}
}

// writtenNames gives the field names of an object that is spelt out, and otherwise nil.
func writtenNames(node ast.Node) (names []ast.Node) {
	switch n := node.(type) {
	case *ast.PredicateNode:
		return writtenNames(n.Node)
	case *ast.MapNode:
		for _, node := range n.Pairs {
			pair, ok := node.(*ast.PairNode)
			if !ok {
				return nil
			}
			if _, ok := pair.Key.(*ast.StringNode); !ok {
				return nil
			}
			names = append(names, pair.Key)
		}
	}
	return names
}
