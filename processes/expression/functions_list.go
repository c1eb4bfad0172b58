package expression

import (
	"errors"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

var errEmptyList = errors.New("the list is empty")

func typeName(v any) (string, error) {
	switch v := v.(type) {
	case bool:
		return "bool", nil
	case string:
		return "string", nil
	case decimal.Decimal:
		if v.IsInteger() {
			return "int", nil
		}
		return "float", nil
	case []any:
		return "array", nil
	case map[string]any:
		return "map", nil
	case time.Time:
		return "time", nil
	case time.Duration:
		return "duration", nil
	case Markup:
		return "table", nil
	default:
		return "nil", nil
	}
}

func length(s *Scope, args []any) (any, error) {
	switch v := args[0].(type) {
	case string:
		return number(utf8.RuneCountInString(v)), s.read(v)
	case []any:
		return number(len(v)), nil
	case map[string]any:
		return number(len(v)), nil
	default:
		return nil, needs("text, a list or an object", v)
	}
}

func itemAt(index int) func([]any) (any, error) {
	return func(list []any) (any, error) {
		v, _ := lookUp(list, number(index))
		return v, nil
	}
}

func reverse(list []any) []any {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

func uniq(list []any) ([]any, error) {
	kept, seen := []any{}, map[string]bool{}
	for _, item := range list {
		identity, err := AppendIdentity(nil, item)
		if err != nil {
			return nil, err
		}
		if !seen[string(identity)] {
			kept, seen[string(identity)] = append(kept, item), true
		}
	}
	return kept, nil
}

func flatten(flat, list []any) []any {
	for _, item := range list {
		if inner, ok := item.([]any); ok {
			flat = flatten(flat, inner)
		} else {
			flat = append(flat, item)
		}
	}
	return flat
}

func concat(_ *Scope, args []any) (any, error) {
	lists, err := each(args, as[[]any])
	return slices.Concat(lists...), err
}

// entries lists an object in the order of its field names.
func entries(entry func(name string, v any) any) func(map[string]any) ([]any, error) {
	return func(object map[string]any) ([]any, error) {
		return each(slices.Sorted(maps.Keys(object)), func(name string) (any, error) { return entry(name, object[name]), nil })
	}
}

func fromPairs(list []any) (map[string]any, error) {
	object := make(map[string]any, len(list))
	for _, item := range list {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return nil, needs("[name, value] pairs", item)
		}
		name, err := asKey(pair[0])
		if err != nil {
			return nil, err
		}
		object[name] = pair[1]
	}
	return object, nil
}

func merge(_ *Scope, args []any) (any, error) {
	objects, err := each(args, as[map[string]any])
	merged := map[string]any{}
	for _, object := range objects {
		maps.Copy(merged, object)
	}
	return merged, err
}
