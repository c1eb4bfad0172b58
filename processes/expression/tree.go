package expression

// Tree is data from a process file whose texts are templates. The zero Tree
// stands for a field that was left out, and gives nil.
type Tree struct{ eval evaluator }

// Field is a name with its Tree.
type Field struct {
	Name  string
	Value Tree
}

// Fields is an object in the order it was written.
type Fields []Field

// Literal is a Tree that always gives v.
func Literal(v any) Tree { return Tree{constant(v)} }

// Tree is a Tree that gives what Eval does.
func (t Template) Tree() Tree {
	if len(t.parts) == 1 && t.parts[0].Expr.IsZero() {
		return Literal(t.source)
	}
	return Tree{t.Eval}
}

// Tree is a Tree that gives an object.
func (f Fields) Tree() Tree {
	return Tree{func(s *Scope) (any, error) { return f.Eval(s) }}
}

// List is a Tree that gives a list.
func List(items []Tree) Tree {
	return Tree{func(s *Scope) (any, error) {
		return each(items, func(item Tree) (any, error) { return item.Eval(s) })
	}}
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
func (f Fields) Eval(s *Scope) (object map[string]any, err error) {
	object = make(map[string]any, len(f))
	for _, field := range f {
		if object[field.Name], err = field.Value.Eval(s); err != nil {
			return nil, err
		}
	}
	return object, nil
}
