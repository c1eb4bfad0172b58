package expression

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// failed also checks that an error is fit to show.
func failed(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && (strings.Contains(err.Error(), "\n") || !utf8.ValidString(err.Error())) {
		t.Fatalf("the error is not one line of text: %q", err)
	}
	return err != nil
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"a {{ record.id }} b", `{{ "}}" }}{{ {a: {b: 1}} }}`, "{{ `\\` }}{{ '\\'' }}", "{{{{", "}} {{ 1 /* }} */ }}"} {
		f.Add(seed)
	}
	s := sampleScope(f)
	f.Fuzz(func(t *testing.T, source string) {
		template, err := ParseTemplate(source)
		if failed(t, err) {
			return
		}
		// The parts are the source in order, with nothing between them but braces and spaces.
		rest := source
		for _, part := range template.Parts() {
			found := false
			if part.Expr.IsZero() {
				rest, found = strings.CutPrefix(rest, part.Text)
			} else if before, after, ok := strings.Cut(strings.TrimPrefix(rest, "{{"), part.Expr.String()); ok {
				var gap string
				gap, rest, _ = strings.Cut(after, "}}")
				found = strings.TrimSpace(before+gap) == ""
			}
			if !found {
				t.Fatalf("%q has the stray part %v", source, part)
			}
		}
		if v, err := template.Eval(s); rest != "" || !failed(t, err) && !isPlain(v) {
			t.Fatalf("%q leaves %q and gives %#v", source, rest, v)
		}
	})
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		`record.Amount * 1.2 ** 2 / 7 % 3 > 0x1f ? "a" : record?.b[1:] ?? nil`, `let a = 1..3; reduce(a, #acc + #, 0) in a`,
		`table(map(record.lines, {K: .k, N: formatMoney(.n, "EUR", "de")}))`, `record.lines | sortBy(.n) | table(["k", {N: "n.0"}])`,
		`formatDate(addMonths(record.due, 1), "Do MMM YY", "Asia/Tokyo")`, `addWorkingDays(endOfWeek(now()), -3, "jp") - duration("1d")`,
		`fromUnix(toUnix(startOfQuarter(today())))`, `fromMinorUnits(toMinorUnits(roundMoney(1e3), "KWD"), "JPY")`,
		`get(fromJSON(toJSON(steps)), "a") matches "^a"`, `if 1 < 2 < 3 { date("1/27", "M/YY") } else { formatNumber(.5, 2) }`,
	} {
		f.Add(seed)
	}
	s := sampleScope(f)
	f.Fuzz(func(t *testing.T, source string) {
		v, err := evaluate(source, s)
		if failed(t, err) {
			return
		}
		json, err := Encode(v)
		if err == nil {
			_, err = Decode(json)
		}
		if err != nil {
			t.Fatalf("%q gives %s, which cannot be stored: %v", source, json, err)
		}
	})
}

func FuzzDate(f *testing.F) {
	f.Add("31/01/2027", "DD/MM/YYYY")
	f.Add("Mon 1st Feb 27 at 9:05:07.250 pm +02:00", "ddd Do MMM YY [at] h:mm:ss.SSS a Z")
	f.Add("2027-01-31T09:00:00Z", "yyyy-MM-dd'T'HH:mm:ssZ")
	f.Add("20270131", "YYYYMMDD")
	f.Fuzz(func(t *testing.T, text, source string) {
		m, ok := readMoment(text)
		if pattern, err := compileDatePattern(source); err == nil {
			if pattern.format(noon); !ok {
				m, err = pattern.parse(text)
				ok = err == nil
			}
		}
		v, err := m.value()
		if !ok || err != nil {
			return
		}
		if again, ok := readMoment(Text(v)); !ok || again.form != m.form || !again.Equal(m.Time) {
			t.Fatalf("%q is read as %s, and that as %s", text, Text(v), again.Format(time.RFC3339Nano))
		}
	})
}

func FuzzMoney(f *testing.F) {
	f.Add("($1,234.50)", "en")
	f.Add("-1.234,50 €", "de")
	f.Add("1 234,50 kr", "sv-SE")
	f.Add("12", "ar-EG")
	digits := func(text string) string {
		return strings.TrimLeft(strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text), "0")
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		v, err := aLocale(name)
		if err != nil {
			return
		}
		if amount, err := v.(*locale).parse(text); err == nil && digits(amount.Coefficient().String()) != digits(text) {
			t.Fatalf("%q is read as %s", text, amount)
		}
	})
}
