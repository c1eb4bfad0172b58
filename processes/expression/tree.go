package expression

import (
	"fmt"
	"maps"
	"slices"
)

// Tree is data from a process file whose texts are templates. The zero Tree
// stands for a field that was left out, and gives nil.
type Tree struct {
	eval  evaluator
	reads []Reference
}

// Field is a name with its Tree.
type Field struct {
	Name  string
	Value Tree
	// computed gives an object, whose names and values stand in this field's place.
	computed Expr
}

// Fields is an object in the order it was written.
type Fields []Field

// Computed is the Fields of the object that an expression gives.
func Computed(object Expr) Fields { return Fields{{computed: object}} }

// Literal is a Tree that always gives v.
func Literal(v any) Tree { return Tree{eval: constant(v)} }

// Tree is a Tree that gives what Eval does.
func (t Template) Tree() Tree {
	if len(t.parts) == 1 && t.parts[0].Expr.IsZero() {
		return Literal(t.source)
	}
	return Tree{t.Eval, t.References()}
}

// Tree is a Tree that gives an object.
func (f Fields) Tree() Tree {
	return Tree{func(s *Scope) (any, error) { return f.Eval(s) }, f.References()}
}

// List is a Tree that gives a list.
func List(items []Tree) Tree {
	return Tree{func(s *Scope) (any, error) {
		return each(items, func(item Tree) (any, error) { return item.Eval(s) })
	}, referencesOf(items, Tree.References)}
}

// IsZero reports whether the field was left out.
func (t Tree) IsZero() bool { return t.eval == nil }

// Eval gives plain data.
func (t Tree) Eval(s *Scope) (any, error) {
	if t.eval == nil {
		return nil, nil
	}
	return t.eval(s)
}

// Eval gives the object as plain data.
func (f Fields) Eval(s *Scope) (map[string]any, error) {
	object := make(map[string]any, len(f))
	err := f.Each(s, func(name string, v any) error {
		object[name] = v
		return nil
	})
	if err != nil {
		return nil, err
	}
	return object, nil
}

// Each visits the names and their plain values: in the order written, or in order of name if they are computed.
func (f Fields) Each(s *Scope, visit func(name string, v any) error) error {
	for _, field := range f {
		if err := field.each(s, visit); err != nil {
			return err
		}
	}
	return nil
}

func (f Field) each(s *Scope, visit func(name string, v any) error) error {
	if f.computed.IsZero() {
		v, err := f.Value.Eval(s)
		if err != nil {
			return err
		}
		return visit(f.Name, v)
	}
	v, err := f.computed.Eval(s)
	if err != nil {
		return err
	}
	object, ok := Plain(v).(map[string]any)
	if !ok {
		return f.computed.explain(fmt.Errorf("this must give names with values, not %s", kindOf(v)))
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if err := visit(name, object[name]); err != nil {
			return err
		}
	}
	return nil
}
