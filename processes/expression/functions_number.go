package expression

import (
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

func toNumber(v any) (decimal.Decimal, error) {
	if text, ok := v.(string); ok {
		return ParseNumber(strings.TrimSpace(text))
	}
	return as[decimal.Decimal](v)
}

func settled(work func(decimal.Decimal) decimal.Decimal) func(decimal.Decimal) (decimal.Decimal, error) {
	return func(d decimal.Decimal) (decimal.Decimal, error) { return settle(work(d)) }
}

func absolute(v any) (any, error) {
	if length, ok := v.(time.Duration); ok {
		return length.Abs(), nil
	}
	d, err := as[decimal.Decimal](v)
	return d.Abs(), err
}

func round(d decimal.Decimal, places int) (decimal.Decimal, error) {
	return settle(d.Round(int32(min(max(places, -maxDigits-1), maxDigits))))
}

func extreme(sign int) func([]any) (any, error) {
	return func(values []any) (any, error) {
		best := values[0]
		for _, v := range values {
			order, err := compare(v, best)
			if err != nil {
				return nil, err
			}
			if order*sign > 0 {
				best = v
			}
		}
		return best, nil
	}
}

func total(values []any) (decimal.Decimal, error) {
	numbers, err := each(values, as[decimal.Decimal])
	if err != nil {
		return decimal.Zero, err
	}
	return settle(decimal.Sum(number(0), numbers...))
}

func mean(values []any) (any, error) {
	sum, err := total(values)
	if err != nil {
		return nil, err
	}
	return quotient(sum, number(len(values)))
}

func median(values []any) (any, error) {
	sorted, err := sortedBy(values, values, "asc")
	if err != nil {
		return nil, err
	}
	return mean(sorted[(len(sorted)-1)/2 : len(sorted)/2+1])
}
