package expression

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/bojanz/currency"
	"github.com/shopspring/decimal"
	"golang.org/x/text/language"
)

const (
	wantedLocale = "a locale such as en-GB or de-DE"
	// maxFormatted is how many digits the currency library keeps.
	maxFormatted = 39
	// currencySign is a symbol or a short word: €, US$, CHF, kr., zł.
	currencySign = `([A-Z]{0,3}\p{Sc}[A-Z]{0,3}|\pL{1,4}\.?)?`
)

var (
	english = newLocale("en")
	aLocale = named(wantedLocale, func(name string) (*locale, error) {
		tag, err := language.Parse(name)
		if err != nil || tag.IsRoot() {
			return nil, needs(wantedLocale, name)
		}
		return newLocale(tag.String()), nil
	})

	// plainMarks spells alike the spaces, apostrophes and minus signs that people and programs write.
	plainMarks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "−", "-", "\u200e", "", "\u200f", "")
	// writtenAmount captures what stands before the digits, the digits, and what stands after them.
	writtenAmount = regexp.MustCompile(`^([-+(]?) ?` + currencySign + ` ?([-+(]?) ?(\d(?:[\d.,' ]*\d)?) ?([-)]?) ?` + currencySign + `([-)]?)$`)
)

// locale is how amounts are written somewhere.
type locale struct {
	name      string
	formatter currency.Formatter
	// group and point are the marks between thousands and before the decimals.
	group, point string
	digits       *regexp.Regexp
	symbols      func() map[string]bool
}

func newLocale(name string) *locale {
	l := &locale{name: name, formatter: *currency.NewFormatter(currency.NewLocale(name))}
	marks := strings.FieldsFunc(l.example(), unicode.IsDigit)
	l.group, l.point = marks[0], marks[len(marks)-1]
	group, point := "["+regexp.QuoteMeta(l.group)+" ]", regexp.QuoteMeta(l.point)
	// Groups of two are India's. The last always has three digits, so 1,50 is never taken for 150.
	l.digits = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(` + group + `\d{2,3})*` + group + `\d{3})(` + point + `\d+)?$`)
	l.symbols = sync.OnceValue(l.listSymbols)
	return l
}

func (l *locale) example() string {
	text, _ := l.format(decimal.New(123456789, -2), unit{places: 2}) // Only a long number fails.
	return strings.TrimSpace(plainMarks.Replace(text))
}

// format writes an amount, with no currency when the unit has no code.
func (l *locale) format(d decimal.Decimal, u unit) (string, error) {
	if d = d.Round(u.places); d.NumDigits() > maxFormatted {
		return "", needs(fmt.Sprintf("a number of at most %d digits", maxFormatted), d)
	}
	formatter := l.formatter
	formatter.MinDigits, formatter.MaxDigits = uint8(u.places), uint8(u.places)
	if u.code == "" {
		formatter.CurrencyDisplay = currency.DisplayNone
	}
	amount, err := currency.NewAmount(d.StringFixed(u.places), cmp.Or(u.code, "USD"))
	if err != nil {
		return "", err
	}
	return formatter.Format(amount), nil
}

// parse is strict where the library's is not: that drops a group mark wherever it stands.
func (l *locale) parse(text string) (decimal.Decimal, error) {
	if found := writtenAmount.FindStringSubmatch(strings.TrimSpace(plainMarks.Replace(text))); found != nil {
		before, digits, after := found[2], found[4], found[6]
		sign, ok := map[string]string{"": "", "+": "", "-": "-", "()": "-"}[found[1]+found[3]+found[5]+found[7]]
		if ok && (before == "" || after == "") && l.isCurrency(before+after) && l.digits.MatchString(digits) {
			digits = strings.ReplaceAll(strings.ReplaceAll(digits, l.group, ""), " ", "")
			return ParseNumber(sign + strings.Replace(digits, l.point, ".", 1))
		}
	}
	return decimal.Zero, fmt.Errorf("%q is not an amount as %s writes it, such as %s", Excerpt(text, 40), l.name, l.example())
}

// isCurrency keeps out the words that change an amount, as in 5k, 2 M€ and 10.00 CR.
func (l *locale) isCurrency(sign string) bool {
	first, size := utf8.DecodeRuneInString(sign)
	return size == len(sign) && unicode.Is(unicode.Sc, first) || currency.IsValid(strings.ToUpper(sign)) ||
		l.symbols()[strings.TrimSuffix(sign, ".")]
}

func (l *locale) listSymbols() map[string]bool {
	symbols := map[string]bool{"US$": true}
	for _, code := range currency.GetCurrencyCodes() {
		symbol, _ := currency.GetSymbol(code, l.formatter.Locale())
		symbols[strings.TrimSuffix(symbol, ".")] = true
	}
	return symbols
}
