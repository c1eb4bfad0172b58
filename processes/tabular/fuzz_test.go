package tabular_test

import (
	"encoding/csv"
	"strings"
	"testing"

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
	f.Add(grid("ref|amount|due", `<c t="s"><v>0</v></c>|<c r="B2"><f>SUM(B1:B1)</f><v>1.5</v></c>|`+number("46418", dateStyle)), "<si><r><t>a_x000A_&lt;</t></r></si>")
	f.Add(grid("ref|n", number("42", paddedStyle)+"|1", "|2")+`</sheetData><mergeCell ref="A2:A3"/><sheetData>`, "<si><t><![CDATA[a]]></t></si>")
	all := []tabular.Options{{}, options(f, "totals: skip, columns: {ref: {type: text, merged: repeat}}"), options(f, invoices)}
	f.Fuzz(func(t *testing.T, rows, texts string) {
		content := book{strings: texts, sheets: []page{{`name="Data"`, rows, ""}}}.String()
		for _, o := range all {
			decoded(t, "xlsx", content, o)
		}
	})
}
