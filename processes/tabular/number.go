package tabular

import (
	"bytes"
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

const (
	// floatDigits is how many digits a spreadsheet keeps of a number.
	floatDigits = 15
	// Together these keep a number within what expressions compute with.
	maxNumberDigits = 70
	maxExponent     = 325
)

var (
	errNotNumber     = errors.New("is not a number")
	errDateForNumber = errors.New("is a date, not a number; a spreadsheet makes dates of entries such as 1.5, so type it again")

	decimalMarks = [2]byte{pointOrDayFirst: '.', commaOrMonthFirst: ','}
	// currencyWords are those that are neither a sign nor a code such as EUR.
	currencyWords = []string{"kr", "kr.", "Kč", "zł", "Ft", "Fr.", "lei", "R", "Rs", "Rs.", "円", "元"}
)

// amount is a number without what is written around it.
type amount struct {
	figure   []byte
	negative bool
	// unit is % or a currency.
	unit []byte
}

// splitAmount takes apart -5, 5-, (5), $5, -$ 5, 5 EUR and 5%.
func splitAmount(text []byte) (a amount, ok bool) {
	start, end := 0, len(text)
	for start < end && !isDigit(text[start]) {
		start++
	}
	for start < end && !isDigit(text[end-1]) {
		end--
	}
	if start == end {
		// An accounting format shows zero as a dash beside the currency.
		unit, marks := trimMarks(text)
		return amount{figure: []byte("0")}, marks == markCount{minus: 1} && isCurrency(unit)
	}
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') && !isCurrency(bytes.TrimLeft(text[:start], "-+( ")) {
		start--
	}
	if a.figure = text[start:end]; len(a.figure) == len(text) {
		return a, true
	}
	unitBefore, before := trimMarks(text[:start])
	unitAfter, after := trimMarks(text[end:])
	if a.unit = unitBefore; len(unitAfter) > 0 {
		a.unit = unitAfter
	}
	negatives := before.minus + after.minus + before.opening
	a.negative = negatives == 1
	paired := before.opening == after.closing && before.closing+after.opening == 0
	oneSign := negatives+before.plus+after.plus <= 1
	oneUnit := len(unitBefore) == 0 || len(unitAfter) == 0
	return a, paired && oneSign && oneUnit && (len(a.unit) == 0 || string(a.unit) == "%" || isCurrency(a.unit))
}

type markCount struct{ minus, plus, opening, closing int }

// trimMarks takes signs, brackets and spaces off both ends.
func trimMarks(text []byte) (rest []byte, marks markCount) {
	take := func(r rune) bool {
		switch r {
		case '-', '\u2212', '\u2013':
			marks.minus++
		case '+':
			marks.plus++
		case '(':
			marks.opening++
		case ')':
			marks.closing++
		default:
			return r == ' '
		}
		return true
	}
	rest = bytes.TrimFunc(text, take)
	return rest, marks
}

// isCurrency knows signs such as € and US$, codes such as EUR, and a few words.
func isCurrency(unit []byte) bool {
	if sign, size := utf8.DecodeLastRune(unit); unicode.Is(unicode.Sc, sign) {
		country := unit[:len(unit)-size]
		return len(country) <= 3 && !slices.ContainsFunc(country, func(b byte) bool { return b < 'A' || b > 'Z' })
	}
	if len(unit) == 3 && !bytes.ContainsFunc(unit, unicode.IsLower) {
		if _, err := currency.ParseISO(string(unit)); err == nil {
			return true
		}
	}
	return slices.ContainsFunc(currencyWords, func(word string) bool { return word == string(unit) })
}

// appendNumber writes a number, as people spell it, as JSON. 1.50 and 1.5 give the same, so that
// saving a file again changes no record's key.
func appendNumber(out, text []byte, w way) ([]byte, error) {
	a, ok := splitAmount(text)
	if !ok {
		return out, errNotNumber
	}
	var buffer [maxNumberDigits]byte
	digits, rest, ok := appendWhole(buffer[:0], a.figure, decimalMarks[w])
	point := len(digits)
	if len(rest) > 0 && rest[0] == decimalMarks[w] {
		var fraction []byte
		fraction, rest = leadingDigits(rest[1:])
		digits = append(digits, fraction...)
	}
	exponent, fits := exponentOf(rest)
	if !ok || !fits || len(digits) == 0 || len(digits) > maxNumberDigits {
		return out, errNotNumber
	}
	if string(a.unit) == "%" {
		exponent -= 2
	}
	return appendDecimal(out, a.negative, digits, point+exponent), nil
}

// appendWhole takes the digits before the decimal mark, which may be grouped as 1,234,567 or 12,34,567.
func appendWhole(out, figure []byte, mark byte) (digits, rest []byte, ok bool) {
	first, rest := leadingDigits(figure)
	out = append(out, first...)
	separator, size := utf8.DecodeRune(rest)
	if separator == rune(mark) || !slices.Contains([]rune{',', '.', ' ', '\'', '’'}, separator) {
		return out, rest, true
	}
	ok = len(first) > 0 && len(first) <= 3 && first[0] != '0'
	lead, group := rest[:size], []byte(nil)
	for bytes.HasPrefix(rest, lead) {
		group, rest = leadingDigits(rest[size:])
		out = append(out, group...)
		ok = ok && (len(group) == 3 || len(group) == 2 && separator == ',' && len(first) < 3)
	}
	return out, rest, ok && len(group) == 3
}

// exponentOf reads what ends a number: nothing, or E+05.
func exponentOf(text []byte) (exponent int, ok bool) {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return 0, len(text) == 0
	}
	digits, negative := bytes.CutPrefix(text[1:], []byte("-"))
	if !negative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	if exponent, ok = wholeNumber(digits); negative {
		return -exponent, ok && exponent <= maxExponent
	}
	return exponent, ok && exponent <= maxExponent
}

// appendDecimal writes digits with the point after so many of them, and no needless zero.
func appendDecimal(out []byte, negative bool, digits []byte, point int) []byte {
	for len(digits) > 0 && digits[0] == '0' {
		digits, point = digits[1:], point-1
	}
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if len(digits) == 0 {
		return append(out, '0')
	}
	if negative {
		out = append(out, '-')
	}
	switch {
	case point <= 0:
		return append(appendZeros(append(out, "0."...), -point), digits...)
	case point >= len(digits):
		return appendZeros(append(out, digits...), point-len(digits))
	default:
		return append(append(append(out, digits[:point]...), '.'), digits[point:]...)
	}
}

func appendZeros(out []byte, count int) []byte {
	for range count {
		out = append(out, '0')
	}
	return out
}
