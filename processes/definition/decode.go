package definition

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/processes/expression"
)

// decoder fills config structs from nodes, and goes on past a problem to find the others.
type decoder struct {
	report
	// seen holds the values of unique fields.
	seen map[string]*node
}

func (d *decoder) value(n *node, target reflect.Value, f field) {
	switch into := target.Addr().Interface().(type) {
	case *expression.Tree:
		*into = d.tree(n)
	case *expression.Fields:
		*into = d.namedValues(n, f)
	case *jsontext.Value:
		*into = d.appendJSON(nil, n)
	case *map[string]any:
		if d.expect(n, object, f) {
			*into = d.objectData(n)
		}
	case interface{ UnmarshalData(json []byte) error }:
		d.check(n, into.UnmarshalData(d.appendJSON(nil, n)))
	case encoding.TextUnmarshaler:
		if d.expect(n, scalar, f) {
			d.check(n, into.UnmarshalText([]byte(n.text)))
		}
	default:
		d.byKind(n, target, f)
	}
}

// namedValues reads names with values or, where the field allows it, one {{ }} that gives them.
func (d *decoder) namedValues(n *node, f field) expression.Fields {
	if n.shape == scalar && f.tag.Get("computed") != "" {
		template, err := expression.ParseTemplate(n.text)
		if err != nil {
			d.check(n, err)
			return nil
		}
		if parts := template.Parts(); len(parts) == 1 && !parts[0].Expr.IsZero() {
			return expression.Computed(parts[0].Expr)
		}
	}
	if !d.expect(n, object, f) {
		return nil
	}
	return d.treeFields(n)
}

func (d *decoder) byKind(n *node, target reflect.Value, f field) {
	switch target.Kind() {
	case reflect.Struct:
		d.structure(n, target, f)
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(n, target.Elem(), f)
	case reflect.Slice:
		// One choice or number needs no brackets. Free text does, or "a, b" would pass for one item.
		if n.shape == scalar && (f.tag.Get("enum") != "" || target.Type().Elem().Kind() == reflect.Int) {
			n = &node{place: n.place, shape: list, items: []*node{n}}
		}
		if d.expect(n, list, f) {
			d.list(n, target, f)
		}
	default:
		if d.expect(n, scalar, f) {
			if rule := setScalar(n.text, target, f); rule != "" {
				d.add(n.place, "%s must be %s, not %s", f.name, rule, n.describe())
			}
		}
	}
}

func (d *decoder) check(n *node, err error) {
	if err != nil {
		d.add(n.place, "%v", err)
	}
}

func (d *decoder) expect(n *node, wanted shape, f field) bool {
	if n.shape != wanted {
		names := map[shape]string{scalar: "a single value", list: "a list", object: "names with values"}
		d.add(n.place, "%s must be %s, not %s", f.name, names[wanted], n.describe())
	}
	return n.shape == wanted
}

func (d *decoder) list(n *node, target reflect.Value, f field) {
	if most, ok := f.bound("items"); ok && len(n.items) > most {
		d.add(n.items[most].place, "%s holds %d items; the limit is %d", f.name, len(n.items), most)
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(n.items), len(n.items)))
	unique := f.tag.Get("unique")
	for i, item := range n.items {
		d.value(item, target.Index(i), field{name: "an item of " + f.name, tag: f.tag})
		if id := item.get(unique); unique != "" && id != nil && id.text != "" {
			if first := d.seen[id.text]; first != nil {
				d.add(id.place, "duplicate %s %s; the first is on line %d", unique, id.describe(), first.line)
			} else {
				d.seen[id.text] = id
			}
		}
	}
}

// setScalar stores text in target, or returns the rule that it breaks.
func setScalar(text string, target reflect.Value, f field) (rule string) {
	switch into := target.Addr().Interface().(type) {
	case *string:
		*into, rule = textValue(text, f)
	case *bool:
		var ok bool
		if *into, ok = words[text].(bool); !ok {
			return "true or false"
		}
	case *int:
		least, _ := f.bound("min")
		most, bounded := f.bound("max")
		if !bounded {
			most = math.MaxInt32
		}
		var err error
		if *into, err = strconv.Atoi(text); err != nil || *into < least || *into > most {
			return fmt.Sprintf("a whole number from %d to %d", least, most)
		}
	case *time.Duration:
		var err error
		if *into, err = expression.ParseDuration(text); err != nil || *into <= 0 {
			return "a duration above zero, such as 30s, 15m, 2h or 7d"
		}
	default:
		panic("definition: no reader for a field of type " + target.Type().String())
	}
	return rule
}

func textValue(text string, f field) (value, rule string) {
	if enum := f.tag.Get("enum"); enum != "" {
		options := strings.Split(enum, ",")
		if i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, text) }); i >= 0 {
			return options[i], ""
		}
		return "", "one of " + strings.Join(options, ", ")
	}
	if most, ok := f.bound("max"); ok && utf8.RuneCountInString(text) > most {
		return "", fmt.Sprintf("at most %d characters long", most)
	}
	if pattern := f.tag.Get("pattern"); pattern != "" && !regexp.MustCompile(pattern).MatchString(text) {
		return "", f.tag.Get("form")
	}
	return text, ""
}
