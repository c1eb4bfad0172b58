package definition

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/models/money"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
	"github.com/baton/baton/processes/tabular"
)

// Type is what a field takes.
type Type string

// The types.
const (
	TypeText       Type = "text"
	TypeSetting    Type = "setting" // one value that reads itself, such as a period or a cost
	TypeInteger    Type = "integer"
	TypeDuration   Type = "duration"
	TypeBool       Type = "bool"
	TypeExpression Type = "expression"
	TypeTemplate   Type = "template"
	TypeTree       Type = "tree" // any data, whose texts are templates
	TypeData       Type = "data" // any data
	TypeNames      Type = "names"
	TypeList       Type = "list"
	TypeGroup      Type = "group"
)

// Spec is what a field's type and tags say of it, for the JSON Schema and the Builder's forms.
type Spec struct {
	Name, Doc, Default string
	Type               Type
	// Required must be given, and Filled must not be left empty. For an Optional one, being left out differs from false or {}.
	Required, Filled, Optional bool
	Choices                    []string
	// Min and Max bound a number, or the length of text; MaxItems, a list. 0 is no bound.
	Min, Max, MaxItems int
	Pattern, Form      string
	// Connects lists, with commas, the types of connection that the field may name; Runs says that it names a process.
	Connects string
	Runs     bool
	// Item is each item of a list, or each value of names.
	Item *Spec
	// Single says that one value may stand for the whole: for a list of one, for a group's first field, or as a {{ }} that gives names.
	Single bool
	// Fields are those of a group, which also holds one of Kinds if there are any.
	Fields, Kinds []Spec
}

// Describe returns the Spec of the whole file.
func Describe() Spec { return specOf(reflect.TypeFor[Process](), field{}) }

// Part finds a group's field or kind by name.
func (s Spec) Part(name string) (Spec, bool) {
	all := slices.Concat(s.Fields, s.Kinds)
	if i := slices.IndexFunc(all, func(part Spec) bool { return part.Name == name }); i >= 0 {
		return all[i], true
	}
	return Spec{}, false
}

// specOf follows decoder.value, which reads what this describes.
func specOf(t reflect.Type, f field) Spec {
	s := Spec{
		Name: f.key, Doc: f.tag.Get("doc"), Default: f.tag.Get("default"), Required: f.option == "required", Filled: f.option != "",
		Pattern: f.tag.Get("pattern"), Form: f.tag.Get("form"), Connects: f.tag.Get("connects"),
	}
	_, s.Runs = f.tag.Lookup("runs")
	s.Min, _ = f.bound("min")
	s.Max, _ = f.bound("max")
	s.MaxItems, _ = f.bound("items")
	if enum := f.tag.Get("enum"); enum != "" {
		s.Choices = strings.Split(enum, ",")
	}
	if s.Optional = t.Kind() == reflect.Pointer; s.Optional {
		t = t.Elem()
	}
	switch reflect.New(t).Interface().(type) {
	case *expression.Expr:
		s.Type = TypeExpression
	case *expression.Template:
		s.Type = TypeTemplate
	case *expression.Tree:
		s.Type = TypeTree
	case *expression.Fields:
		s.Type, s.Item, s.Single = TypeNames, &Spec{Type: TypeTree}, f.tag.Get("computed") != ""
	case *map[string]any, *tabular.Columns:
		s.Type, s.Item = TypeNames, &Spec{Type: TypeData}
	case *steps.Entries:
		s.Type, s.Item, s.Single = TypeList, &Spec{Type: TypeTemplate}, true
	case *Names:
		s.Type, s.Item, s.Single = TypeList, &Spec{Type: TypeText, Choices: s.Choices}, true
	case *jsontext.Value, interface{ UnmarshalData(json []byte) error }:
		s.Type = TypeData
	case *time.Duration:
		s.Type = TypeDuration
	case *money.Amount, *Minutes:
		s.Type, s.Pattern = TypeSetting, `^[0-9.eE+]*$`
	case encoding.TextUnmarshaler:
		s.Type = TypeSetting
	case *string:
		s.Type = TypeText
	case *bool:
		s.Type = TypeBool
	case *int:
		s.Type = TypeInteger
	default:
		return compound(s, t, f)
	}
	return s
}

func compound(s Spec, t reflect.Type, f field) Spec {
	if t.Kind() == reflect.Slice {
		item := specOf(t.Elem(), field{tag: f.tag})
		item.Doc = ""
		s.Type, s.Item, s.Single = TypeList, &item, item.Choices != nil || item.Type == TypeInteger
		return s
	}
	fields := fieldsOf(t)
	s.Type = TypeGroup
	_, s.Single = fields[0].tag.Lookup("short")
	for _, part := range fields {
		partType := t.FieldByIndex(part.index).Type
		switch part.option {
		case "whole":
			part.key = f.key
			return specOf(partType, part)
		case "kind":
			kinds := kindsFor(reflect.New(partType).Elem())
			for _, name := range slices.Sorted(maps.Keys(kinds)) {
				s.Kinds = append(s.Kinds, specOf(kinds[name].Type().Elem(), field{key: name, option: "filled"}))
			}
		case "kindname":
		default:
			if group, ok := reflect.New(t).Interface().(interface{ choices(string) []string }); ok && group.choices(part.key) != nil {
				part.tag += reflect.StructTag(` enum:"` + strings.Join(group.choices(part.key), ",") + `"`)
			}
			s.Fields = append(s.Fields, specOf(partType, part))
		}
	}
	return s
}
