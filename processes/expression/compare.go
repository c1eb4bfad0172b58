package expression

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// align reads text as a time or duration when the other side is one, because
// that is the form in which records and earlier steps hold them.
func align(a, b any) (any, any) { return alignTo(a, b), alignTo(b, a) }

func alignTo(v, other any) any {
	if text, ok := v.(string); ok {
		switch other.(type) {
		case time.Time:
			if t, err := parseTime(text, nil); err == nil {
				return t
			}
		case time.Duration:
			if length, err := ParseDuration(text); err == nil {
				return length
			}
		}
	}
	return v
}

func equal(a, b any) bool {
	a, b = align(a, b)
	switch x := a.(type) {
	case decimal.Decimal:
		y, ok := b.(decimal.Decimal)
		return ok && x.Equal(y)
	case time.Time:
		y, ok := b.(time.Time)
		return ok && x.Equal(y)
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, equal)
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && maps.EqualFunc(x, y, equal)
	default:
		return a == b
	}
}

func compare(a, b any) (int, error) {
	if x, y, ok := both[decimal.Decimal](a, b); ok {
		return x.Cmp(y), nil
	}
	if x, y, ok := both[string](a, b); ok {
		return cmp.Compare(x, y), nil
	}
	a, b = align(a, b)
	if x, y, ok := both[time.Time](a, b); ok {
		return x.Compare(y), nil
	}
	if x, y, ok := both[time.Duration](a, b); ok {
		return cmp.Compare(x, y), nil
	}
	return 0, mismatch("compare", a, b)
}

func ordering(holds func(order int) bool) operator {
	return func(a, b any) (any, error) {
		order, err := compare(a, b)
		return holds(order), err
	}
}

// sortedBy orders items by their keys; items with equal keys keep their order.
func sortedBy(items, keys []any, direction any) ([]any, error) {
	sign, ok := map[string]int{"asc": 1, "desc": -1}[Text(direction)]
	if !ok {
		return nil, needs(`"asc" or "desc"`, direction)
	}
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	var failure error
	slices.SortFunc(places, func(i, j int) int {
		if failure != nil {
			return 0
		}
		var order int
		order, failure = compare(keys[i], keys[j])
		return cmp.Or(sign*order, i-j)
	})
	sorted := make([]any, len(items))
	for i, place := range places {
		sorted[i] = items[place]
	}
	return sorted, failure
}
