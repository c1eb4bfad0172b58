package expression

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// alignTo reads text as a duration when the other side is one, because that is
// the form in which records and earlier steps hold them.
func alignTo(v, other any) any {
	if text, ok := v.(string); ok {
		if _, ok := other.(time.Duration); ok {
			if length, err := ParseDuration(text); err == nil {
				return length
			}
		}
	}
	return v
}

func align(a, b any) (any, any) { return alignTo(a, b), alignTo(b, a) }

// bothTimes reads a and b as times, if each is one or is text that spells one. As text, 09:00+01:00
// would come after 08:30Z. The error is for a time without a zone that meets one with a zone.
func bothTimes(a, b any) (x, y time.Time, ok bool, err error) {
	if !mayBeTime(a, b) || !mayBeTime(b, a) {
		return x, y, false, nil
	}
	m, errA := asMoment(a)
	n, errB := asMoment(b)
	if m.form == instant || n.form == instant {
		_, noZoneA := m.instant()
		_, noZoneB := n.instant()
		err = cmp.Or(noZoneA, noZoneB)
	}
	return m.Time, n.Time, errA == nil && errB == nil, err
}

// mayBeTime spares most text the attempt to read it as a time.
func mayBeTime(v, other any) bool {
	if text, ok := v.(string); ok {
		_, meetsTime := other.(time.Time)
		return meetsTime || len(text) >= len(time.DateOnly) && len(text) < 40 && text[4] == '-' && text[7] == '-'
	}
	_, ok := v.(time.Time)
	return ok
}

// bothShort is for texts no longer than a date, which are in order without being read.
func bothShort(a, b any) (x, y string, ok bool) {
	x, y, ok = both[string](a, b)
	return x, y, ok && max(len(x), len(y)) <= len(time.DateOnly)
}

func equal(a, b any) bool {
	if x, y, ok := bothShort(a, b); ok {
		return x == y
	}
	if x, y, ok, err := bothTimes(a, b); ok {
		return err == nil && x.Equal(y)
	}
	a, b = align(a, b)
	switch x := a.(type) {
	case decimal.Decimal:
		y, ok := b.(decimal.Decimal)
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
	if x, y, ok := bothShort(a, b); ok {
		return cmp.Compare(x, y), nil
	}
	if x, y, ok, err := bothTimes(a, b); ok {
		return x.Compare(y), err
	}
	if x, y, ok := both[string](a, b); ok {
		return cmp.Compare(x, y), nil
	}
	a, b = align(a, b)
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
