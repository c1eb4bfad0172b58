package expression

import (
	"fmt"

	"github.com/expr-lang/expr/ast"
)

// pass is one call of a function that evaluates its second argument for each item of a list.
type pass struct {
	scope *Scope
	items []any
	extra []any // the third argument, when there is one
	body  evaluator
	slot  int // of #; #index and #acc follow it
	cost  int
}

var loops = map[string]func(pass) (any, error){
	"all":           func(p pass) (any, error) { i, err := p.search(false, 1); return i < 0, err },
	"any":           func(p pass) (any, error) { i, err := p.search(true, 1); return i >= 0, err },
	"none":          func(p pass) (any, error) { i, err := p.search(true, 1); return i < 0, err },
	"one":           func(p pass) (any, error) { kept, err := p.filter(); return len(kept) == 1, err },
	"count":         func(p pass) (any, error) { kept, err := p.filter(); return number(len(kept)), err },
	"filter":        func(p pass) (any, error) { return p.filter() },
	"map":           func(p pass) (any, error) { return p.results() },
	"find":          func(p pass) (any, error) { return p.item(p.search(true, 1)) },
	"findLast":      func(p pass) (any, error) { return p.item(p.search(true, -1)) },
	"findIndex":     func(p pass) (any, error) { i, err := p.search(true, 1); return number(i), err },
	"findLastIndex": func(p pass) (any, error) { i, err := p.search(true, -1); return number(i), err },
	"sum":           pass.sum,
	"groupBy":       pass.groupBy,
	"sortBy":        pass.sortBy,
	"reduce":        pass.reduce,
}

func (c *compiler) loop(name string, run func(pass) (any, error), nodes []ast.Node) evaluator {
	list, extra := c.compile(nodes[0]), c.compileAll(nodes[min(2, len(nodes)):])
	var each ast.Node = &ast.PointerNode{}
	if len(nodes) > 1 {
		each = nodes[1]
	}
	if predicate, ok := each.(*ast.PredicateNode); ok {
		each = predicate.Node
	}
	names := []string{"#", "#index"}
	if name == "reduce" {
		names = append(names, "#acc")
	}
	before := c.nodes
	body, slot := c.within(each, names...)
	cost := itemWeight + 4*(c.nodes-before)
	return func(s *Scope) (any, error) {
		v, err := list(s)
		if err != nil {
			return nil, err
		}
		p := pass{scope: s, body: body, slot: slot, cost: cost}
		if p.items, err = as[[]any](v); err != nil {
			return nil, fmt.Errorf("%s(): %w", name, err)
		}
		if p.extra, err = evalAll(s, extra); err != nil {
			return nil, err
		}
		return run(p)
	}
}

func (p pass) at(i int) (any, error) {
	if err := p.scope.spend(p.cost); err != nil {
		return nil, err
	}
	p.scope.locals[p.slot], p.scope.locals[p.slot+1] = p.items[i], number(i)
	return p.body(p.scope)
}

func (p pass) holds(i int) (bool, error) {
	v, err := p.at(i)
	if err != nil {
		return false, err
	}
	return asBool(v)
}

// search returns the first index, going by step, whose condition is wanted, or -1.
func (p pass) search(wanted bool, step int) (int, error) {
	i := 0
	if step < 0 {
		i = len(p.items) - 1
	}
	for ; 0 <= i && i < len(p.items); i += step {
		if holds, err := p.holds(i); holds == wanted || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func (p pass) item(i int, err error) (any, error) {
	if i < 0 || err != nil {
		return nil, err
	}
	return p.items[i], nil
}

func (p pass) filter() ([]any, error) {
	kept := []any{}
	for i, item := range p.items {
		holds, err := p.holds(i)
		if err != nil {
			return nil, err
		}
		if holds {
			kept = append(kept, item)
		}
	}
	return kept, nil
}

func (p pass) results() (results []any, err error) {
	results = make([]any, len(p.items))
	for i := range results {
		if results[i], err = p.scope.made(p.at(i)); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (p pass) sum() (any, error) {
	values, err := p.results()
	if err != nil {
		return nil, err
	}
	return total(values)
}

func (p pass) groupBy() (any, error) {
	keys, err := p.results()
	if err != nil {
		return nil, err
	}
	groups := map[string]any{}
	for i, key := range keys {
		name, err := asKey(key)
		if err != nil {
			return nil, err
		}
		group, _ := groups[name].([]any)
		groups[name] = append(group, p.items[i])
	}
	return groups, nil
}

func (p pass) sortBy() (any, error) {
	keys, err := p.results()
	if err != nil {
		return nil, err
	}
	return sortedBy(p.items, keys, append(p.extra, "asc")[0])
}

func (p pass) reduce() (result any, err error) {
	start := 0
	switch {
	case len(p.extra) > 0:
		result = p.extra[0]
	case len(p.items) > 0:
		result, start = p.items[0], 1
	default:
		return nil, fmt.Errorf("reduce(): %w", errEmptyList)
	}
	for i := start; i < len(p.items) && err == nil; i++ {
		p.scope.locals[p.slot+2] = result
		result, err = p.at(i)
	}
	return result, err
}
