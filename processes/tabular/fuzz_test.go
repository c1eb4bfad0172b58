package tabular_test

import (
	"archive/zip"
	"encoding/csv"
	"html"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/tabular"
)

// decoded reads a file, and fails unless each record is an object that expressions can take.
func decoded(t *testing.T, format, content string, o tabular.Options) (objects []map[string]any) {
	all, _ := records(format, content, o)
	for _, record := range all {
		value, err := expression.Decode([]byte(record))
		if err != nil {
			t.Fatalf("%s: %v", record, err)
		}
		objects = append(objects, value.(map[string]any))
	}
	return objects
}

// cellValue reads text as the one cell of column x.
func cellValue(t *testing.T, text string, o tabular.Options) any {
	for _, record := range decoded(t, "csv", "x\n\""+strings.ReplaceAll(text, `"`, `""`)+`"`, o) {
		return record["x"]
	}
	return nil
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1,250.50", "(€ 1.234,5)", "12%", "5-", "1'234e-7", "$ -", "12,34,567", "-.5"} {
		f.Add(seed)
	}
	judged, pointed := options(f, "columns: {x: number}"), options(f, "columns: {x: {type: number, decimal: .}}")
	f.Fuzz(func(t *testing.T, text string) {
		cellValue(t, text, judged)
		got := cellValue(t, text, pointed)
		if want, err := expression.ParseNumber(text); err == nil && got != nil && !want.Equal(got.(decimal.Decimal)) {
			t.Errorf("%q gave %v", text, got)
		}
	})
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2027-01-31T09:00:00.5+01:00", "31.01.2027", "1/31/27 9:05 PM", "Sun, Jan 31st 2027", "20270131", "46418.5", "2027年1月31日"} {
		f.Add(seed)
	}
	var all []tabular.Options
	for _, column := range []string{"date", "{type: date, format: MM/DD/YY}", "{type: date, format: DDMMYY}", "{type: date, format: serial}"} {
		all = append(all, options(f, "columns: {x: "+column+"}"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, o := range all {
			date, ok := cellValue(t, text, o).(string)
			if !ok {
				continue
			}
			_, notDate := time.Parse(time.DateOnly, date)
			_, notTime := time.Parse(time.RFC3339, strings.TrimSuffix(date, "Z")+"Z")
			if again := cellValue(t, date, all[0]); notDate != nil && notTime != nil || again != date {
				t.Errorf("%q gave %q, and that gave %v", text, date, again)
			}
		}
	})
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{twoInvoices + "Total;1.330,50;", "sep=|\rTitle\r\ra|b\r\"x\"\"\"|=\"1\"", "\xff\xfea\x00", "a,,a\n,EUR\n1,2,3\n\nEnd", "a,b\nx,\"y\nz\"\n"} {
		f.Add(seed)
	}
	all := []tabular.Options{{}, options(f, invoices+", totals: skip"), options(f, "header_row: 2, encoding: shift_jis")}
	f.Fuzz(func(t *testing.T, content string) {
		for _, o := range all {
			decoded(t, "csv", content, o)
		}
		// Plain CSV must split as it does for encoding/csv.
		content = "a,b\n" + content
		want, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		if err != nil || strings.ContainsFunc(content, func(r rune) bool { return r != '\n' && (r <= ' ' || r > '~' || r == '\'' || r == '=') }) {
			return
		}
		got := decoded(t, "csv", content, tabular.Options{Separator: ",", HeaderRow: 1, Totals: "keep"})
		for _, row := range want[1:] {
			a, b := strings.TrimSpace(row[0]), strings.TrimSpace(row[1])
			if a+b == "" || a == "a" && b == "b" {
				continue
			}
			if len(got) == 0 || got[0]["a"] != a || got[0]["b"] != b {
				t.Fatalf("got %v, want %q first", got, row)
			}
			got = got[1:]
		}
	})
}

func FuzzSheet(f *testing.F) {
	f.Add(grid("ref|amount|due", `<c t="s"><v>0</v></c>|<c r="B2"><f>SUM(B1:B1)</f><v>1.5</v></c>|`+number("46418", dateStyle)), "<si><r><t>a_x000A_&lt;</t></r></si>", `"No. "00-00;[Red]d`)
	f.Add(grid("ref|n", number("42", paddedStyle)+"|1", "|2")+`</sheetData><mergeCell ref="A2:A3"/><sheetData>`, "<si><t><![CDATA[a]]></t></si>", "[h]:mm AM/PM")
	all := []tabular.Options{{}, options(f, "totals: skip, columns: {ref: {type: text, merged: repeat}}"), options(f, invoices)}
	f.Fuzz(func(t *testing.T, rows, texts, format string) {
		parts := book{strings: texts, sheets: []page{{`name="Data"`, rows, ""}}}.parts()
		parts["xl/styles.xml"] = strings.Replace(parts["xl/styles.xml"], styles[paddedStyle], html.EscapeString(format), 1)
		content := zipped(parts, zip.Store)
		for _, o := range all {
			decoded(t, "xlsx", content, o)
		}
	})
}
