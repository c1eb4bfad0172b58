package definition

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/expression"
)

// Shape is what a Value is.
type Shape int

// The shapes. A Literal is a number, true, false or null.
const (
	Text Shape = iota
	Literal
	List
	Object
)

// Value is a part of a file as plain data in the file's order, whether or not
// the file is a sound process. It is never changed once made; nil is one that is left out.
type Value struct {
	Shape Shape
	// Name is what an object calls it.
	Name, Text string
	Parts      []*Value

	at, nameAt place
}

// Path leads to a Value by names, and by places in lists.
type Path []string

// To returns a longer path.
func (p Path) To(more ...string) Path { return slices.Concat(p, more) }

func (p Path) String() string { return strings.Join(p, ".") }

// Within reports whether the path is another, or leads through it.
func (p Path) Within(outer Path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// Plain returns a file as UTF-8 with plain line ends, or as it is if it is not text.
func Plain(source []byte) string {
	if text, ok := readText(source, new(report)); ok {
		return text
	}
	return string(source)
}

// Read reads a file as YAML only, with its aliases written out. Its error is like that of Parse.
func Read(source []byte) (*Value, error) {
	var r report
	root := readYAML(source, &r)
	if r.count > 0 {
		return nil, fault.Errorf(fault.Invalid, "%w", r.problems)
	}
	return valueOf(root), nil
}

func valueOf(n *node) *Value {
	v := &Value{Text: n.text, at: n.place}
	switch {
	case n.shape == list:
		v.Shape = List
	case n.shape == object:
		v.Shape = Object
	case n.isNull():
		v.Shape, v.Text = Literal, "null"
	case !n.quoted && IsLiteral(n.text):
		v.Shape = Literal
	}
	for _, item := range n.items {
		v.Parts = append(v.Parts, valueOf(item))
	}
	for _, e := range n.entries {
		part := valueOf(e.value)
		part.Name, part.nameAt = e.key.text, e.key.place
		v.Parts = append(v.Parts, part)
	}
	return v
}

// IsLiteral reports whether text without quotes is read as a number, true, false or null.
func IsLiteral(text string) bool {
	_, isWord := words[text]
	return isWord || numberForm.MatchString(text)
}

// IsNull reports whether the value is left out or blank.
func (v *Value) IsNull() bool { return v == nil || v.Shape == Literal && v.Text == "null" }

// Is reports whether the value is there and has a shape.
func (v *Value) Is(shape Shape) bool { return v != nil && v.Shape == shape }

// IsSingle reports whether the value is there, and neither a list nor an object.
func (v *Value) IsSingle() bool { return v.Is(Text) || v.Is(Literal) }

// String is a single value as written, and empty for any other.
func (v *Value) String() string {
	if v.IsNull() {
		return ""
	}
	return v.Text
}

// All returns the parts.
func (v *Value) All() []*Value {
	if v == nil {
		return nil
	}
	return v.Parts
}

// Index finds a part by its name or, in a list, its place; -1 if there is none.
func (v *Value) Index(name string) int {
	if !v.Is(List) {
		return slices.IndexFunc(v.All(), func(part *Value) bool { return part.Name == name })
	}
	if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(v.Parts) {
		return i
	}
	return -1
}

// At follows a path.
func (v *Value) At(path ...string) *Value {
	for _, name := range path {
		i := v.Index(name)
		if i < 0 {
			return nil
		}
		v = v.Parts[i]
	}
	return v
}

// Named returns the value under a name.
func (v *Value) Named(name string) *Value {
	named := *v
	named.Name = name
	return &named
}

// With returns a copy that has another value at a path, or none for nil. A new name goes last.
func (v *Value) With(path Path, part *Value) *Value {
	if len(path) == 0 {
		return part
	}
	changed := &Value{Shape: Object}
	if v.Is(Object) || v.Is(List) {
		changed = &Value{Shape: v.Shape, Name: v.Name, Parts: slices.Clone(v.Parts)}
	}
	if part = v.At(path[0]).With(path[1:], part); part != nil && changed.Shape == Object {
		part = part.Named(path[0])
	}
	switch i := v.Index(path[0]); {
	case i >= 0 && part == nil:
		changed.Parts = slices.Delete(changed.Parts, i, i+1)
	case i >= 0:
		changed.Parts[i] = part
	case part != nil:
		changed.Parts = append(changed.Parts, part)
	}
	return changed
}

// Equal reports whether two values are the same data. The order of names does not count.
func (v *Value) Equal(other *Value) bool {
	if v == nil || other == nil {
		return v == other
	}
	if v.Shape != other.Shape || v.Text != other.Text || len(v.Parts) != len(other.Parts) {
		return false
	}
	for i, part := range v.Parts {
		twin := other.Parts[i]
		if v.Shape == Object && twin.Name != part.Name {
			twin = other.At(part.Name)
		}
		if !part.Equal(twin) {
			return false
		}
	}
	return true
}

// JSON writes the value on one line.
func (v *Value) JSON() string {
	switch {
	case v == nil:
		return "null"
	case v.Shape == Text:
		quoted, _ := jsontext.AppendQuote(nil, v.Text) // it mends what is not UTF-8
		return string(quoted)
	case v.Shape == Literal && jsontext.Value(v.Text).IsValid():
		return v.Text
	case v.Shape == Literal:
		data, _ := (&node{text: v.Text}).scalarData()
		return expression.Text(data)
	}
	parts := make([]string, len(v.Parts))
	for i, part := range v.Parts {
		if parts[i] = part.JSON(); v.Shape == Object {
			parts[i] = (&Value{Text: part.Name}).JSON() + ": " + parts[i]
		}
	}
	if v.Shape == List {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Find returns the path of the value that a problem of the same file is about. For an unknown name, that is its object.
func (v *Value) Find(problem Problem) (path Path, found bool) {
	at := place{problem.Line, problem.Column}
	for i, part := range v.Parts {
		name := part.Name
		if v.Shape == List {
			name = strconv.Itoa(i)
		}
		if rest, found := part.Find(problem); found {
			return Path{name}.To(rest...), true
		}
		if part.nameAt == at {
			return nil, true
		}
	}
	return nil, v.at == at
}
