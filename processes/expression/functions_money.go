package expression

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bojanz/currency"
	"github.com/shopspring/decimal"
)

const (
	wantedCurrency = "a currency's code, such as EUR"
	// maxPlaces is where the currency library would begin to write a small number as 1E-7.
	maxPlaces = 6
)

// unit is a currency and the decimal places that ISO 4217 gives it.
type unit struct {
	code   string
	places int32
}

type rounding func(decimal.Decimal, int32) decimal.Decimal

var roundings = map[string]rounding{
	"half-up": decimal.Decimal.Round, "half-even": decimal.Decimal.RoundBank,
	"up": decimal.Decimal.RoundUp, "down": decimal.Decimal.RoundDown,
}

// An amount may be text such as "19.90", which is how CSV files and many APIs give it.
var anAmount, aCurrency = param(toNumber), param(asCurrency)

var moneyFunctions = map[string]function{
	"roundMoney":     taking(1, roundMoney, anAmount, aCurrency, param(asRounding)),
	"formatMoney":    taking(2, formatMoney, anAmount, aCurrency, aLocale),
	"formatNumber":   taking(2, formatNumber, anAmount, param(asPlaces), aLocale),
	"parseMoney":     taking(2, parseMoney, anything, aLocale),
	"toMinorUnits":   taking(2, toMinorUnits, anAmount, aCurrency),
	"fromMinorUnits": taking(2, fromMinorUnits, anAmount, aCurrency),
}

func asCurrency(v any) (unit, error) {
	code, _ := v.(string)
	code = strings.ToUpper(strings.TrimSpace(code))
	places, ok := currency.GetDigits(code)
	if !ok {
		return unit{}, needs(wantedCurrency, v)
	}
	return unit{code, int32(places)}, nil
}

func asRounding(v any) (rounding, error) {
	if round, ok := roundings[Text(v)]; ok {
		return round, nil
	}
	return nil, needs(`"half-up", "half-even", "up" or "down"`, v)
}

func asPlaces(v any) (int32, error) {
	places, err := asInt(v)
	if err != nil || places < 0 || places > maxPlaces {
		return 0, needs(fmt.Sprintf("0 to %d decimal places", maxPlaces), v)
	}
	return int32(places), nil
}

// fixed has exactly so many places, so that 120 is written 120.00.
func fixed(d decimal.Decimal, places int32) (decimal.Decimal, error) {
	if d = d.Round(places); magnitude(d) > maxDigits {
		return d, errTooLarge
	}
	return d, nil
}

func roundMoney(_ *Scope, args []any) (any, error) {
	amount, places := arg[decimal.Decimal](args, 0), cmp.Or(arg[unit](args, 1), unit{places: 2}).places
	if round := arg[rounding](args, 2); round != nil {
		amount = round(amount, places)
	}
	return fixed(amount, places)
}

func toMinorUnits(_ *Scope, args []any) (any, error) {
	return settle(arg[decimal.Decimal](args, 0).Shift(arg[unit](args, 1).places).Round(0))
}

func fromMinorUnits(_ *Scope, args []any) (any, error) {
	count, places := arg[decimal.Decimal](args, 0), arg[unit](args, 1).places
	if !count.IsInteger() {
		return nil, needs("a whole number of minor units", count)
	}
	return fixed(count.Shift(-places), places)
}

func localeAt(args []any, i int) *locale { return cmp.Or(arg[*locale](args, i), english) }

func formatMoney(_ *Scope, args []any) (any, error) {
	return localeAt(args, 2).format(arg[decimal.Decimal](args, 0), arg[unit](args, 1))
}

func formatNumber(_ *Scope, args []any) (any, error) {
	return localeAt(args, 2).format(arg[decimal.Decimal](args, 0), unit{places: arg[int32](args, 1)})
}

// parseMoney lets a number through, since one column of a spreadsheet can hold both.
func parseMoney(_ *Scope, args []any) (any, error) {
	if text, ok := args[0].(string); ok {
		return localeAt(args, 1).parse(text)
	}
	return as[decimal.Decimal](args[0])
}
