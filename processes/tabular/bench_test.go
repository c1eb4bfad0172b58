package tabular_test

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/tabular"
)

const benchRows = 100_000

func benchRead(b *testing.B, format, content, yaml string) {
	o := options(b, yaml)
	b.ReportAllocs()
	for b.Loop() {
		count := 0
		err := tabular.Read(b.Context(), "in", format, section(content), o, func([]byte) error { count++; return nil })
		if err != nil || count != benchRows {
			b.Fatal(count, err)
		}
	}
	b.ReportMetric(benchRows*float64(b.N)/b.Elapsed().Seconds(), "rows/s")
}

func BenchmarkReadCSV(b *testing.B) {
	var plain, german strings.Builder
	plain.WriteString("ref,customer,email,amount,due,note\n")
	german.WriteString("Open items\r\n\r\nRef;Customer;Email;Amount;Due;Note\r\n")
	for i := range benchRows {
		fmt.Fprintf(&plain, "INV-%07d,Customer %d,c%[2]d@example.com,%d.%02d,2027-01-%02d,\"Net 30, by transfer\"\n", i, i%5000, i%9000, i%100, i%28+1)
		fmt.Fprintf(&german, "%07d;Müller %d;c%[2]d@example.com;%d.%03d,50 €;%02d.01.2027;\r\n", i, i%5000, i%9+1, i%1000, i%28+1)
	}
	b.Run("text", func(b *testing.B) { benchRead(b, "csv", plain.String(), "") })
	b.Run("typed", func(b *testing.B) { benchRead(b, "csv", plain.String(), invoices) })
	b.Run("german", func(b *testing.B) { benchRead(b, "csv", german.String(), invoices) })
}

func BenchmarkReadXLSX(b *testing.B) {
	var rows, texts strings.Builder
	rows.WriteString(grid("ref|customer|amount|due|count"))
	for i := range benchRows {
		fmt.Fprintf(&texts, "<si><t>INV-%07d</t></si>", i)
		fmt.Fprintf(&rows, `<row r="%d" spans="1:5"><c r="A%[1]d" t="s"><v>%[2]d</v></c><c r="B%[1]d" t="s"><v>%[3]d</v></c><c r="C%[1]d" s="5"><v>%.17[4]g</v></c>`+
			`<c r="D%[1]d" s="1"><v>%[5]d</v></c><c r="E%[1]d"><v>%[3]d</v></c></row>`, i+2, i, i%5000, float64(i)/100, 46000+i%400)
	}
	content := zipped(book{strings: texts.String(), sheets: []page{{`name="Data"`, rows.String(), ""}}}.parts(), zip.Deflate)
	benchRead(b, "xlsx", content, invoices)
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range tabular.Writable() {
		b.Run(format, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w, _ := tabular.NewWriter(io.Discard, format, []string{"ref", "customer", "amount", "due", "status"})
				for i := range benchRows {
					if err := w.Write([]any{"004210", "Müller, Köln", decimal.New(int64(i), -2), "2027-01-31", "completed"}); err != nil {
						b.Fatal(err)
					}
				}
				if err := w.Finish(); err != nil || w.Close() != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(benchRows*float64(b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
