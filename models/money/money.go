// Package money holds the amounts that spend is counted in.
package money

import (
	"errors"

	"github.com/shopspring/decimal"
)

// Amount is a sum in millionths of the workspace's currency, whichever that is.
type Amount int64

const (
	places = 6
	// Max is the largest cost or limit, and the most that a day's total can reach.
	Max Amount = 1e12 * 1e6
)

// Of returns a number as an amount, rounded up, so that no cost counts for less than it is.
func Of(number decimal.Decimal) (Amount, error) {
	if number.IsNegative() || number.GreaterThan(Max.Decimal()) {
		return 0, errors.New("an amount must be from 0 to 1,000,000,000,000")
	}
	return Amount(number.Shift(places).Ceil().IntPart()), nil
}

// Decimal is the amount as a number.
func (a Amount) Decimal() decimal.Decimal { return decimal.New(int64(a), -places) }

// String has at least two decimals, and more where the amount has.
func (a Amount) String() string {
	if a%10_000 == 0 {
		return a.Decimal().StringFixed(2)
	}
	return a.Decimal().String()
}

// MarshalJSON writes an exact number.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.Decimal().String()), nil }

// UnmarshalJSON reads a number.
func (a *Amount) UnmarshalJSON(text []byte) error { return a.UnmarshalText(text) }

// UnmarshalText reads a number as a person sets it: with nothing rounded.
func (a *Amount) UnmarshalText(text []byte) error {
	number, err := decimal.NewFromString(string(text))
	if err != nil || len(text) > 40 || number.Exponent() > 20 || number.Exponent() < -40 {
		return errors.New("an amount must be a number with a point for decimals, such as 12.50")
	}
	if *a, err = Of(number); err == nil && !a.Decimal().Equal(number) {
		return errors.New("an amount can have at most 6 decimals")
	}
	return err
}
