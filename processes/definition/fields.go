package definition

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
	"github.com/baton/baton/processes/steps"
)

// field is a struct field as its tags describe it. Its name is as messages show it.
type field struct {
	name, key, option string
	tag               reflect.StructTag
	index             []int
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if tag, ok := f.Tag.Lookup("field"); ok {
			key, option, _ := strings.Cut(tag, ",")
			fields = append(fields, field{name: strconv.Quote(key), key: key, option: option, tag: f.Tag, index: f.Index})
		}
	}
	return fields
}

func (f field) bound(name string) (int, bool) {
	n, err := strconv.Atoi(f.tag.Get(name))
	return n, err == nil
}

// kindsFor returns fresh configs of each kind that a `kind` field can hold.
func kindsFor(target reflect.Value) map[string]reflect.Value {
	registry := reflect.ValueOf(steps.Kinds())
	if target.Type() == reflect.TypeFor[sources.Kind]() {
		registry = reflect.ValueOf(sources.Kinds())
	}
	kinds := map[string]reflect.Value{}
	for name, config := range registry.Seq2() {
		kinds[name.String()] = config.Elem()
	}
	return kinds
}

func (d *decoder) structure(n *node, target reflect.Value, owner field) {
	before := d.count
	fields := fieldsOf(target.Type())
	if _, short := fields[0].tag.Lookup("short"); short && n.shape == scalar {
		n = &node{place: n.place, shape: object, entries: []entry{{&node{place: n.place, text: fields[0].key}, n}}}
	}
	if fields[0].option == "whole" {
		owner.tag = fields[0].tag
		d.required(n, target.FieldByIndex(fields[0].index), owner)
	} else if d.expect(n, object, owner) {
		d.fields(n, target, fields, owner)
	}
	if d.count > before {
		return
	}
	switch v := target.Addr().Interface().(type) {
	case *Process:
		v.finish(n, &d.report)
	case *Step:
		d.check(n, v.placeIn(status.Stage(owner.tag.Get("stage"))))
	case interface{ Validate() error }:
		d.check(n, v.Validate())
	}
}

// needsOf lists the connections that a kind's config names.
func needsOf[Kind any](kind Kind) (needs []connect.Need) {
	config := reflect.Indirect(reflect.ValueOf(kind))
	for _, f := range fieldsOf(config.Type()) {
		if connects := f.tag.Get("connects"); connects != "" && !config.FieldByIndex(f.index).IsZero() {
			needs = append(needs, connect.Need{Name: config.FieldByIndex(f.index).String(), Type: connects})
		}
	}
	return needs
}

// required reads a value that must be there.
func (d *decoder) required(n *node, target reflect.Value, f field) {
	if n.isNull() || n.shape == scalar && strings.TrimSpace(n.text) == "" || f.option == "required" && n.shape == list && len(n.items) == 0 {
		d.add(n.place, "%s must not be empty", f.name)
		return
	}
	d.value(n, target, f)
}

func (d *decoder) fields(n *node, target reflect.Value, fields []field, owner field) {
	var names []string
	var kinds map[string]reflect.Value
	special := map[string]reflect.Value{}
	for _, f := range fields {
		if f.key == "" {
			special[f.option] = target.FieldByIndex(f.index)
		} else {
			names = append(names, f.key)
		}
	}
	if kind, ok := special["kind"]; ok {
		kinds = kindsFor(kind)
	}
	kindNames := slices.Sorted(maps.Keys(kinds))
	hints := d.unknown(n, append(names, kindNames...))
	// A field that was only mistyped is not reported as missing too.
	mistyped := func(name string) bool { return strings.Contains(hints, strconv.Quote(name)) }
	for _, f := range fields {
		value, into := n.get(f.key), target.FieldByIndex(f.index)
		switch fallback := f.tag.Get("default"); {
		case f.key == "":
		case (f.option == "required" || f.option == "filled") && value != nil:
			d.required(value, into, f)
		case f.option == "required" && !mistyped(f.key):
			d.add(n.place, "%s needs %s", owner.name, f.name)
		case value != nil && !value.isNull():
			d.value(value, into, f)
		case fallback != "":
			d.value(&node{text: fallback}, into, f)
		}
	}
	if kinds == nil {
		return
	}
	if name := d.kind(n, kinds, owner); name != "" {
		special["kind"].Set(kinds[name])
		special["kindname"].SetString(name)
	} else if !slices.ContainsFunc(kindNames, mistyped) {
		d.add(n.place, "%s needs one of %s", owner.name, strings.Join(kindNames, ", "))
	}
}

// unknown reports the entries that are none of names, and returns the suggestions it made.
func (d *decoder) unknown(n *node, names []string) (hints string) {
	for _, e := range n.entries {
		if slices.Contains(names, e.key.text) || len(d.problems) == maxProblems {
			continue
		}
		hint := expression.Suggest(e.key.text, names)
		if hints += hint; hint == "" {
			hint = "; the fields here are " + strings.Join(names, ", ")
		}
		d.add(e.key.place, "unknown field %q%s", expression.Excerpt(e.key.text, 60), hint)
	}
	return hints
}

// kind reads the one entry that names a kind into its config, and returns that name.
func (d *decoder) kind(n *node, kinds map[string]reflect.Value, owner field) (name string) {
	for _, e := range n.entries {
		config, ok := kinds[e.key.text]
		switch {
		case !ok:
		case name != "":
			d.add(e.key.place, "%s has both %q and %q, and can only be one kind", owner.name, name, e.key.text)
		default:
			name = e.key.text
			d.value(e.value, config.Elem(), field{name: strconv.Quote(name)})
		}
	}
	return name
}
