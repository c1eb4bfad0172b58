package tabular_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/baton/baton/processes/tabular"
)

func TestSavedFormsGiveTheRecordsOfTheCleanFile(t *testing.T) {
	const clean = "ref,name,city\n004210,Müller AG,Köln\nA7,Ode,Rome\n"
	const want = `{"ref":"004210","name":"Müller AG","city":"Köln"} {"ref":"A7","name":"Ode","city":"Rome"}`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t"))
	for name, content := range map[string]string{
		"clean":                 clean,
		"semicolons":            with(",", ";"),
		"tabs":                  with(",", "\t"),
		"pipes":                 with(",", "|"),
		"sep line":              "sep=^\r\n" + with(",", "^"),
		"quoted sep line":       "\ufeff\"sep=;\"\n" + with(",", ";"),
		"byte order mark":       "\ufeff" + clean,
		"mark before a quote":   "\ufeff" + with("ref", `"ref"`),
		"UTF-16":                utf16,
		"Windows line ends":     with("\n", "\r\n"),
		"old Mac line ends":     with("\n", "\r"),
		"doubled line ends":     with("\n", "\r\r\n"),
		"no last line end":      strings.TrimSpace(clean),
		"Ctrl-Z":                clean + "\x1a",
		"blank rows":            "\n" + with("\n", "\n\n  \n,,\n"),
		"trailing separator":    with("\n", ",\n"),
		"only below the header": with("Köln", "Köln,", "Rome", "Rome,"),
		"only in the header":    with("city", "city,"),
		"leading separator":     "," + with("\n", "\n,"),
		"spaces":                with(",", " , ", "\n", "\u00a0\n"),
		"spaces around quotes":  with("Ode", ` " Ode " `),
		"no-break space":        with(" ", "\u00a0"),
		"accents apart":         with("ü", "u\u0308"),
		"title":                 "Customers\n" + clean,
		"padded titles":         "Customers,,\nJanuary 2027,,\n,,\n" + clean,
		"title with a comma":    "Customers, January\nBy town, then name\n\n" + with(",", ";"),
		"details above":         "Account:,4711\nPeriod:,January\n\n" + clean,
		"comments":              "# Exported: 2027-01-31\n# Source: Rome, Italy\n" + clean,
		"joined files":          with("A7", "\ufeffref,name,city\nA7"),
		"kept as text":          with("004210", `="004210"`, "A7", `"=""A7"""`),
	} {
		check(t, "csv", []example{{name, "", content, want}, {name + ", declared", "columns: {ref: text, name: text}", content, want}})
	}
}

func TestQuotes(t *testing.T) {
	check(t, "csv", []example{
		{"separator, quote and break", "", "a,b\n\"x, \"\"y\"\"\r\nz\",\"\"\n", `{"a":"x, \"y\"\nz","b":""}`},
		{"inches", "", "a,b\n5\" pipe,x\n6\",y\n", `{"a":"5\" pipe","b":"x"} {"a":"6\"","b":"y"}`},
		{"nickname", "", "a,b\n\"Big\" Joe,x\n", `{"a":"\"Big\" Joe","b":"x"}`},
		{"never closed", "", "a,b\nx,y\nz,\"open\nv,w\n", "!in.csv, row 3 … never closed"},
		{"never closed in the header", "", "a,\"b\nx,y\n", "!row 1 … never closed"},
		{"closed by a later cell", "", "a,b\n\"open,x\n\"z\",y\n", "!row 2 … written twice"},
		{"not doubled", "", "a,b\n\"say \"hi\" now\",x\n", "!row 2 … written twice"},
		{"backslashes", "", `a,b` + "\n" + `"say \"hi\", now",x`, "!row 2 … written twice"},
		{"rows are counted as a spreadsheet does", "", "a,b\n\"x\ny\",z\n\nv\n", "!row 4"},
	})
}

func TestSeparatorIsFoundOrAskedFor(t *testing.T) {
	check(t, "csv", []example{
		{"decimal commas", "", "a;b\n1,5;2,5\n", `{"a":"1,5","b":"2,5"}`},
		{"lists in cells", "", "name,tags\nBo,a;b;c\nAl,d;e;f\n", `{"name":"Bo","tags":"a;b;c"} {"name":"Al","tags":"d;e;f"}`},
		{"comma in a name", "", "name;sum, net;day\nBo;1,5;x\n", `{"name":"Bo","sum, net":"1,5","day":"x"}`},
		{"two that fit", "", "a,b;c\nx,y;z\n", `!"," or by ";" … set separator`},
		{"two that fit, given", "separator: ';'", "a,b;c\nx,y;z\n", `{"a,b":"x,y","c":"z"}`},
		{"two that fit, declared", "columns: {c: text}", "a,b;c\nx,y;z\n", `{"c":"z","a,b":"x,y"}`},
		{"wide character", "separator: ¦", "a¦b\n£¦\"¦\"\n", `{"a":"£","b":"¦"}`},
		{"tab by name", "separator: tab", "a\tb\tc\n\t\t\"x\"\n", `{"a":"","b":"","c":"x"}`},
		{"one column", "", "name\nAl\nSmith, Jo\nTotal\n", `{"name":"Al"} {"name":"Smith, Jo"} {"name":"Total"}`},
		{"one column or a title", "", "name\nSmith, Jo\nDoe, Al\n", "!row 1 or row 2 … header_row"},
		{"one column, declared", "columns: {name: text}", "name\nSmith, Jo\nDoe, Al\n", `{"name":"Smith, Jo"} {"name":"Doe, Al"}`},
		{"one column of numbers", "columns: {n: number}", "n\n1,5\n2,25\n", `{"n":1.5} {"n":2.25}`},
	})
	check(t, "tsv", []example{{"tabs come first", "", "a,b\tc\nx,y\tz\n", `{"a,b":"x,y","c":"z"}`}})
}

func TestRaggedRowsNeverShiftCells(t *testing.T) {
	check(t, "csv", []example{
		{"too long", "", "a,b\nx,y\nSmith, Jo,z\nv,w\n", "!row 3 … 2 columns and this row has 3"},
		{"too long at the end", "", "a,b\nx,y\n\nSmith, Jo,z\n", "!row"},
		{"too long with a trailing separator", "", "a,b,\n1,y,\n2,5,z,\n", "!row 3"},
		{"pushed into an empty last column", "", "a,b,note\n1,Smith, Jo,\n2,Al,\n", "!row 2 … needs quotes"},
		{"cut short", "", "a,b,c\n1,2,3\n4,5", "!row 3 … this row has 2"},
		{"line break without quotes", "columns: {a: text}", "a,b\nx,one\ntwo\n", "!row 3 … short_rows: fill"},
		{"filled", "short_rows: fill, columns: {c: number}", "a,b,c\n4", `{"c":null,"a":"4","b":""}`},
	})
}

func TestWhatIsNoTableIsNamed(t *testing.T) {
	check(t, "csv", []example{
		{"empty", "", "", "!in.csv: it is empty"},
		{"blank", "", "\ufeff\n , \n", "!it is empty"},
		{"Windows text", "", "a,b\nx,y\nM\xfcller,z\n", "!row 3 … not UTF-8 … encoding"},
		{"Windows text, given", "encoding: windows-1252", "a,b\nM\xfcller,\x80\n", `{"a":"Müller","b":"€"}`},
		{"the mark wins", "encoding: windows-1252", "\ufeffa,b\nMüller,€\n", `{"a":"Müller","b":"€"}`},
		{"not the given encoding", "encoding: shift_jis", "a,b\nx,\x81\n", "!row 2 … not shift_jis"},
		{"UTF-16 without a mark", "", "a\x00,\x00b\x00\n\x00", "!utf-16le"},
		{"UTF-16, given", "encoding: utf-16le", "a\x00\n\x00x\x00", `{"a":"x"}`},
		{"web page", "", "\n<!DOCTYPE html>\n<p>Sign in", "!HTML"},
		{"JSON", "", `[{"a":1,"b":2}]`, "!format: json"},
		{"workbook", "", oneSheet("a"), "!format: xlsx"},
	})
	check(t, "xlsx", []example{
		{"old or locked", "", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "!.xls … password"},
		{"web page", "", "<html><table>", "!HTML"},
		{"text", "", "a,b\n1,2\n", "!format: csv"},
		{"OpenDocument", "", zipped(map[string]string{"content.xml": "<a/>"}, 0), "!.ods"},
	})
}

func TestTextStopsAtTheFirstWrongByte(t *testing.T) {
	good := strings.Repeat("é€", 3000)
	got, err := io.ReadAll(tabular.Text(iotest.OneByteReader(strings.NewReader("\ufeff"+good+"\xff.")), tabular.Options{}))
	if string(got) != good || err == nil || !strings.Contains(err.Error(), "encoding") {
		t.Errorf("got %d bytes of %d, %v", len(got), len(good), err)
	}
}

func TestLimitsOfARow(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	check(t, "csv", []example{
		{"long", "separator: ','", "a,b\n\"" + long + "\",y\n", `{"a":"` + long + `","b":"y"}`},
		{"too long", "separator: ','", "a,b\n" + strings.Repeat(long, 11) + ",y\n", "!row 2 … 10 MiB"},
		{"too long as JSON", "separator: ','", "a,b\nx" + strings.Repeat("\x01", 2<<20) + ",y\n", "!row 2 … 10 MiB"},
		{"too wide", "", "a,b\n" + strings.Repeat("x,", 20000), "!row 2 … 16384 cells"},
	})
}

func TestRowsSurviveEveryBufferBoundary(t *testing.T) {
	const line = "\"é\"\"\r\n.\"¦x\r\n"
	for shift := range len(line) {
		const count = 11000
		content := "a¦b" + strings.Repeat(" ", shift) + "\r\n" + strings.Repeat(line, count)
		all, err := records("csv", content, tabular.Options{Separator: "¦"})
		if want := strings.Repeat(`{"a":"é\"\n.","b":"x"}`, count); err != nil || strings.Join(all, "") != want {
			t.Fatalf("shifted by %d: %d records, %v", shift, len(all), err)
		}
		if _, err = records("csv", content+"y", tabular.Options{Separator: "¦"}); !strings.Contains(fmt.Sprint(err), "row 11002") {
			t.Fatalf("shifted by %d: %v", shift, err)
		}
	}
}

func TestReadEndsWithItsCallerOrItsFile(t *testing.T) {
	content := "a,b\n" + strings.Repeat("1,2\n", 100_000)
	read := func(ctx context.Context, file *io.SectionReader, emit func([]byte) error) error {
		return tabular.Read(ctx, "in.csv", "csv", file, tabular.Options{}, emit)
	}
	full := errors.New("full")
	if err := read(t.Context(), section(content), func([]byte) error { return full }); !errors.Is(err, full) || err.Error() != "full" {
		t.Errorf("emit's error came back as %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := read(ctx, section(content), func([]byte) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled, got %v", err)
	}
	shrinking := strings.NewReader(content)
	err := read(t.Context(), io.NewSectionReader(shrinking, 0, shrinking.Size()), func([]byte) error { shrinking.Reset(""); return nil })
	if err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("cut short meanwhile, got %v", err)
	}
}
