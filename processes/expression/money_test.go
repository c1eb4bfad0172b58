package expression

import (
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"
)

func TestRoundMoney(t *testing.T) {
	checkValues(t, `
		[roundMoney(1.005), roundMoney(-1.005), roundMoney(120), roundMoney("19.9"), roundMoney(-0.001), roundMoney(1e3)] => [1.01,-1.01,120.00,19.90,0.00,1000.00]
		[roundMoney(2.5, "jpy"), roundMoney(1.0005, "KWD")] => [3,1.001]
		[map([0.125, 0.135, 7], roundMoney(#, "EUR", "half-even")), map([0.121, -0.121, 7], roundMoney(#, "EUR", "up")), roundMoney(0.129, "EUR", "down")] => [[0.12,0.14,7.00],[0.13,-0.13,7.00],0.12]`)
}

func TestMinorUnits(t *testing.T) {
	checkValues(t, `
		[toMinorUnits(19.99, "usd"), toMinorUnits(1.005, "EUR"), toMinorUnits(500, "JPY"), toMinorUnits("-1.5", "KWD")] => [1999,101,500,-1500]
		[fromMinorUnits(1990, "usd"), fromMinorUnits(500, "JPY"), fromMinorUnits("-5", "KWD"), fromMinorUnits(record.id, "EUR")] => [19.90,500,-0.005,90071992547409.93]`)
}

func TestFormatMoney(t *testing.T) {
	for source, want := range map[string]string{
		`formatMoney(1234.5, "USD")`:                  "$1,234.50",
		`formatMoney(-1234.505, "gbp", "en_GB")`:      "-£1,234.51",
		`formatMoney(1234.5, "EUR", "de-DE")`:         "1.234,50\u00a0€",
		`formatMoney(1234.5, "EUR", "fr")`:            "1\u202f234,50\u00a0€",
		`formatMoney(1234567, "INR", "en-IN")`:        "₹12,34,567.00",
		`formatMoney("1234.5", "JPY")`:                "¥1,235",
		`formatMoney(-0.001, "USD")`:                  "$0.00",
		`formatMoney(9999999999999999.9949, "USD")`:   "$9,999,999,999,999,999.99",
		`formatMoney(1e20, "USD")`:                    "$100,000,000,000,000,000,000.00",
		`formatNumber(1234.5, 2, "de")`:               "1.234,50",
		`formatNumber(-1234.5, 0)`:                    "-1,235",
		`formatNumber(0.000001, 6)`:                   "0.000001",
		`formatNumber(0, 6)`:                          "0.000000",
		`formatNumber(12345678901234567890.125, 4.0)`: "12,345,678,901,234,567,890.1250",
	} {
		if got, err := evaluate(source, sampleScope(t)); got != want {
			t.Errorf("%s = %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestParseMoney(t *testing.T) {
	checkValues(t, `
		map(["$1,234.50", "(1,234.50)", "($5)", "-£5", "USD -5", "5.00-", " 1 234 eur ", "US$7", 1.5], parseMoney(#, "en")) => [1234.50,-1234.50,-5,-5,-5,-5.00,1234,7,1.5]
		[parseMoney("1.234", "de"), parseMoney("1,234", "de"), parseMoney("1’234.50", "de-CH"), parseMoney("1 234,50 zł", "pl")] => [1234,1.234,1234.50,1234.50]`)
	for _, text := range []string{"1,50", "0,500", "1.234,50", "1,2345", "5k", "2 M€", "10.00 CR", "(5", "--5", "-(5)", "$5 EUR", "", "1e5", "5%", "1 2"} {
		if got, err := english.parse(text); err == nil {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestMoneyReadsBackAsItWasWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, code := range map[string]string{
		"en": "CAD", "en-IN": "INR", "en-ZA": "ZAR", "de": "EUR", "de-AT": "EUR", "de-CH": "CHF", "fr": "USD", "fr-CA": "CAD", "nl": "EUR",
		"es": "EUR", "pt-BR": "BRL", "sv": "SEK", "da": "DKK", "nb": "NOK", "pl": "PLN", "cs": "CZK", "hu": "HUF", "tr": "TRY", "he": "ILS",
	} {
		l := newLocale(name)
		for range 100 {
			amount := decimal.New((random.Int64()>>random.IntN(63))*int64(random.IntN(3)-1), -2)
			text, _ := l.format(amount, unit{code, 2})
			if got, err := l.parse(text); err != nil || !got.Equal(amount) {
				t.Fatalf("%s: %s is written %q and read as %s, %v", name, amount, text, got, err)
			}
		}
	}
}

func TestWrongMoneyIsAnError(t *testing.T) {
	checkErrors(t, `
		formatMoney(1, "€") => needs a currency's code, such as EUR, not the text "€"
		formatMoney(1, "EUR", "German") => needs a locale such as en-GB
		formatMoney(1, "EUR", "gb") => needs a locale
		roundMoney(1, "EUR", "bankers") => "half-even"
		toMinorUnits(1) => takes 2 values`, compiling)
	checkErrors(t, `
		formatMoney(record.none, "EUR") => needs a number, not an empty value
		formatMoney(record.name, "EUR") => "Café 12" is not a number
		formatMoney(1e40, "EUR") => at most 39 digits
		roundMoney(1, 2) => needs a currency's code
		formatNumber(1, -1) => 0 to 6 decimal places
		fromMinorUnits(19.99, "EUR") => a whole number of minor units
		toMinorUnits(1e399, "EUR") => more than 400 digits
		parseMoney("1,234.50", "de") => "1,234.50" is not an amount as de writes it, such as 1.234.567,89`, evaluating(t))
}
