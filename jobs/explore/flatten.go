package explore

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/processes/expression"
)

const (
	// maxDepth is how many objects deep fields become columns. What lies deeper stays JSON.
	maxDepth = 5
	// wholeColumn holds a value that is not an object.
	wholeColumn = "value"
	maxNames    = 4096
)

// field is a cell under its column's name, which is its path as an expression would have it: body.customer.name.
type field struct {
	name string
	Cell
}

// flattener turns outputs into rows of fields. It reads the JSON as stored, so fields keep their order and numbers their digits.
type flattener struct {
	// list is the column whose items, where it is a list, are rows. An output that is itself a list always gives rows.
	list string

	input   bytes.Buffer
	decoder jsontext.Decoder
	path    []byte
	names   map[string]string
	fields  []field
	// items is the list that was found, itemsPath its path, and itemsAt its place among the fields.
	items     []byte
	itemsPath string
	itemsAt   int
}

// rows calls yield with each row of an output after the first skip, until it returns false. item counts from 1,
// and is 0 for an output with no list or an empty one. The fields are valid only during the call.
func (f *flattener) rows(output []byte, skip int, yield func(item int, fields []field) bool) error {
	f.fields, f.path, f.items = f.fields[:0], f.path[:0], nil
	if len(output) > 0 {
		f.read(output)
		if err := f.value(0); err != nil {
			return fmt.Errorf("reading a stored output: %w", err)
		}
	}
	item := 0
	if f.items != nil {
		after := slices.Clone(f.fields[f.itemsAt:])
		f.read(f.items)
		_, err := f.decoder.ReadToken()
		for err == nil && f.decoder.PeekKind() != ']' {
			if item++; item <= skip {
				err = f.decoder.SkipValue()
				continue
			}
			f.fields, f.path = f.fields[:f.itemsAt], append(f.path[:0], f.itemsPath...)
			err = f.value(0)
			if f.fields = append(f.fields, after...); err == nil && !yield(item, f.fields) {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("reading a stored list: %w", err)
		}
	}
	if item == 0 {
		yield(0, f.fields)
	}
	return nil
}

func (f *flattener) read(json []byte) {
	f.input = *bytes.NewBuffer(json)
	f.decoder.Reset(&f.input, expression.Lenient...)
}

func (f *flattener) value(depth int) error {
	if f.decoder.PeekKind() == '{' && depth < maxDepth {
		return f.object(depth)
	}
	raw, err := f.decoder.ReadValue()
	if err != nil {
		return err
	}
	switch raw.Kind() {
	case '"':
		f.add(textCell(string(unquote(raw))))
	case '0':
		f.add(Cell{Number, string(raw)})
	case 'n':
		f.add(Cell{Null, "null"})
	case '{':
		f.add(Cell{Object, string(raw)})
	case '[':
		if f.items == nil && (len(f.path) == 0 || string(f.path) == f.list) {
			f.items, f.itemsPath, f.itemsAt = bytes.Clone(raw), string(f.path), len(f.fields)
		} else {
			f.add(Cell{List, string(raw)})
		}
	default:
		f.add(Cell{Boolean, string(raw)})
	}
	return nil
}

func (f *flattener) object(depth int) error {
	_, err := f.decoder.ReadToken()
	parent := len(f.path)
	if f.decoder.PeekKind() == '}' && parent > 0 {
		f.add(Cell{Object, "{}"})
	}
	for err == nil && f.decoder.PeekKind() != '}' {
		var name []byte
		if name, err = f.decoder.ReadValue(); err == nil {
			f.path = appendName(f.path[:parent], unquote(name))
			err = f.value(depth + 1)
		}
	}
	if err == nil {
		_, err = f.decoder.ReadToken()
	}
	return err
}

// appendName quotes a name that could pass for a path or for one of the table's own columns, or that an address would lose.
func appendName(path, name []byte) []byte {
	switch {
	case len(name) == 0 || name[0] == '#' || bytes.ContainsAny(name, ".[\r\n") || len(bytes.TrimSpace(name)) < len(name):
		return append(strconv.AppendQuote(append(path, '['), string(name)), ']')
	case len(path) > 0:
		path = append(path, '.')
	}
	return append(path, name...)
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // Half a surrogate pair becomes U+FFFD.
	return text
}

func (f *flattener) add(cell Cell) {
	name, known := f.names[string(f.path)]
	if !known {
		if name = string(f.path); f.names == nil || len(f.names) == maxNames {
			f.names = map[string]string{"": wholeColumn}
		}
		if name == "" {
			name = wholeColumn
		}
		f.names[string(f.path)] = name
	}
	f.fields = append(f.fields, field{name, cell})
}
