package definition

import (
	"reflect"
	"slices"
)

// Written is a value as it stands in a file, with aliases and merges resolved.
type Written struct {
	// Name is empty for an item of a list.
	Name string
	// Doc says what the field is for. It is empty where the name is the user's own, as a header's is.
	Doc string
	// Text is a single value, and Parts those of a list or of names with values.
	Text         string
	Parts        []Written
	Single, List bool
	// Default says that the file leaves the field out, and Kind that its name is that of a kind.
	Default, Kind bool
}

// Outline gives the fields of a file that Parse accepts, in the order of their config structs.
func Outline(source []byte) Written {
	root := readYAML(source, new(report))
	if root == nil {
		return Written{}
	}
	return outline(root, reflect.TypeFor[Process]())
}

// Get finds a part by name. It is zero if there is none.
func (w Written) Get(name string) Written {
	if i := slices.IndexFunc(w.Parts, func(part Written) bool { return part.Name == name }); i >= 0 {
		return w.Parts[i]
	}
	return Written{}
}

// outline takes the type that the node is read into, which is nil within users' data.
func outline(n *node, t reflect.Type) Written {
	var item reflect.Type
	switch {
	case t == nil:
	case t.Kind() == reflect.Pointer:
		return outline(n, t.Elem())
	case t.Kind() == reflect.Slice:
		item = t.Elem()
	case t.Kind() == reflect.Struct && len(fieldsOf(t)) > 0:
		return outlineFields(n, t)
	}
	w := Written{Text: n.text, Single: n.shape == scalar, List: n.shape == list}
	for _, value := range n.items {
		w.Parts = append(w.Parts, outline(value, item))
	}
	for _, e := range n.entries {
		part := outline(e.value, nil)
		part.Name = e.key.text
		w.Parts = append(w.Parts, part)
	}
	return w
}

func outlineFields(n *node, t reflect.Type) (w Written) {
	for i, f := range fieldsOf(t) {
		value, into := n.get(f.key), t.FieldByIndex(f.index).Type
		if _, short := f.tag.Lookup("short"); i == 0 && short && n.shape == scalar {
			value = n
		}
		part := Written{Text: f.tag.Get("default"), Single: true, Default: true}
		switch {
		case f.option == "whole":
			w = outline(n, into)
			w.Doc = f.tag.Get("doc")
			return w
		case f.option == "kind":
			w.Parts = append(w.Parts, outlineKind(n, into)...)
			continue
		case f.key != "" && value != nil && !value.isNull():
			part = outline(value, into)
		case part.Text == "":
			continue
		}
		part.Name, part.Doc = f.key, f.tag.Get("doc")
		w.Parts = append(w.Parts, part)
	}
	return w
}

func outlineKind(n *node, t reflect.Type) (parts []Written) {
	for name, config := range kindsFor(reflect.Zero(t)) {
		if value := n.get(name); value != nil {
			part := outline(value, config.Type())
			part.Name, part.Kind = name, true
			parts = append(parts, part)
		}
	}
	return parts
}
