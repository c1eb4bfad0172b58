package expression

import (
	"math"

	"github.com/shopspring/decimal"
)

// maxWhole bounds counts and positions, so that sums of them cannot overflow.
const maxWhole = math.MaxInt32

func as[T any](v any) (T, error) {
	typed, ok := v.(T)
	if !ok {
		return typed, needs(kindOf(typed), v)
	}
	return typed, nil
}

func asBool(v any) (bool, error) { return as[bool](v) }

func asInt(v any) (int, error) {
	d, ok := v.(decimal.Decimal)
	if !ok || !d.IsInteger() {
		return 0, needs("a whole number", v)
	}
	if magnitude(d) > 10 || max(d.IntPart(), -d.IntPart()) > maxWhole {
		return 0, needs("a smaller number", v)
	}
	return int(d.IntPart()), nil
}

// asKey gives the field name that v stands for; 1.0 and 1 name the same field.
func asKey(v any) (string, error) {
	switch v := v.(type) {
	case string:
		return v, nil
	case decimal.Decimal:
		return Text(trimZeros(v)), nil
	case []any, map[string]any:
		return "", needs("text or a number as a field name", v)
	default:
		return Text(v), nil
	}
}

func each[From, To any](items []From, convert func(From) (To, error)) (converted []To, err error) {
	converted = make([]To, len(items))
	for i, item := range items {
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}
