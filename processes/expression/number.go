package expression

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

const (
	// maxDigits bounds the digits on each side of the point. It is wide enough for any float64.
	maxDigits = 400
	// maxPadding is how many zeros are written out before an exponent takes their place.
	maxPadding = 40
	// quotientDigits is where a division that never ends is rounded.
	quotientDigits = 20
)

var (
	numberForm = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

	errDivisionByZero = errors.New("division by zero")
	errTooLarge       = fmt.Errorf("the result has more than %d digits", maxDigits)
)

func number(n int) decimal.Decimal { return decimal.NewFromInt(int64(n)) }

// magnitude is the count of digits before the point; it is negative for 0.00x.
func magnitude(d decimal.Decimal) int { return d.NumDigits() + int(d.Exponent()) }

// ParseNumber reads a decimal exactly, and refuses one too long to compute with.
func ParseNumber(text string) (decimal.Decimal, error) {
	if len(text) <= 2*maxDigits+10 {
		d, err := decimal.NewFromString(text)
		if err == nil && d.Exponent() >= -maxDigits && magnitude(d) <= maxDigits && !strings.HasPrefix(text, ".") {
			return d, nil
		}
	}
	if !numberForm.MatchString(text) {
		return decimal.Zero, fmt.Errorf("%q is not a number such as 1234.5", Excerpt(text, 40))
	}
	if text[0] == '.' { // The library would read ".-5" as -0.05.
		return ParseNumber("0" + text)
	}
	return decimal.Zero, fmt.Errorf("the number %s has more than %d digits before or after the point", Excerpt(text, 20), maxDigits)
}

func parseLiteral(text string) (decimal.Decimal, error) {
	text = strings.ReplaceAll(text, "_", "")
	if strings.ContainsAny(text, "xXoObB") {
		if whole, ok := new(big.Int).SetString(text, 0); ok {
			text = whole.String()
		}
	}
	return ParseNumber(text)
}

// appendNumber writes every digit that d holds, so 19.90 stays 19.90.
func appendNumber(out []byte, d decimal.Decimal) []byte {
	count, exponent := d.NumDigits(), int(d.Exponent())
	if count <= 18 {
		out = strconv.AppendInt(out, d.CoefficientInt64(), 10)
	} else {
		out = d.Coefficient().Append(out, 10)
	}
	switch {
	case exponent == 0 || exponent > 0 && d.IsZero():
		return out
	case exponent > maxPadding || count+exponent < -maxPadding:
		return strconv.AppendInt(append(out, 'e'), int64(exponent), 10)
	case exponent > 0:
		return append(out, bytes.Repeat([]byte{'0'}, exponent)...)
	}
	for ; count <= -exponent; count++ {
		out = insertByte(out, len(out)-count, '0')
	}
	return insertByte(out, len(out)+exponent, '.')
}

func insertByte(out []byte, at int, b byte) []byte {
	out = append(out, 0)
	copy(out[at+1:], out[at:])
	out[at] = b
	return out
}

func trimZeros(d decimal.Decimal) decimal.Decimal {
	if d.Exponent() >= 0 || d.NumDigits() <= 18 && d.CoefficientInt64()%10 != 0 {
		return d
	}
	return d.Normalize()
}

// settle finishes a calculation: 100 * 1.2 is 120, not 120.0, and no result outgrows maxDigits.
func settle(d decimal.Decimal) (decimal.Decimal, error) {
	if d.Exponent() < -maxDigits {
		d = d.Round(maxDigits)
	}
	if d.IsZero() {
		return number(0), nil
	}
	if magnitude(d) > maxDigits {
		return d, errTooLarge
	}
	return trimZeros(d), nil
}

func quotient(a, b decimal.Decimal) (decimal.Decimal, error) {
	if b.IsZero() {
		return b, errDivisionByZero
	}
	// A division that ends at all ends within four places for each digit of the divisor.
	places := int32(4*b.NumDigits()) + b.Exponent() - a.Exponent()
	if exact, rest := a.QuoRem(b, places); rest.IsZero() {
		return settle(exact)
	}
	return settle(a.DivRound(b, int32(quotientDigits+max(0, magnitude(b)-magnitude(a)))))
}

func remainder(a, b decimal.Decimal) (decimal.Decimal, error) {
	if b.IsZero() {
		return b, errDivisionByZero
	}
	return settle(a.Mod(b))
}

func power(base, exponent decimal.Decimal) (decimal.Decimal, error) {
	if !exponent.IsInteger() {
		return approximate(math.Pow(base.InexactFloat64(), exponent.InexactFloat64()))
	}
	n, err := asInt(exponent)
	if err != nil {
		return base, err
	}
	result := number(1)
	for rest := max(n, -n); rest > 0 && err == nil; rest /= 2 {
		if rest%2 == 1 {
			result, err = settle(result.Mul(base))
		}
		if rest > 1 && err == nil {
			base, err = settle(base.Mul(base))
		}
	}
	if n < 0 && err == nil {
		return quotient(number(1), result)
	}
	return result, err
}

// approximate keeps the 15 digits of a root or logarithm that can be trusted.
func approximate(f float64) (decimal.Decimal, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return decimal.Zero, errors.New("the result is not a number that can be written down")
	}
	d, err := ParseNumber(strconv.FormatFloat(f, 'e', 14, 64))
	return trimZeros(d), err
}
