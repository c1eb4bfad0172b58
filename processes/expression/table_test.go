package expression

import (
	"strings"
	"testing"
)

func tableOf(t *testing.T, source string) Markup {
	t.Helper()
	v, err := evaluate(source, sampleScope(t))
	m, ok := v.(Markup)
	if !ok {
		t.Fatalf("%s = %v, %v; want a table", source, v, err)
	}
	return m
}

func TestTextTableIsAligned(t *testing.T) {
	got := tableOf(t, `table([
		{id: "A-1", who: {name: "Café"}, Amount: 1200.50, note: "two\nlines"},
		{id: "A-22", who: {name: "東京都"}, Amount: "€7.00"},
		{id: "A-3", who: nil, Amount: nil, note: "x"},
	], ["id", {Customer: "who.name"}, "amount", "note"])`).Text
	want := `
id    Customer   amount  note
----  --------  -------  ---------
A-1   Café      1200.50  two lines
A-22  東京都      €7.00
A-3                      x`
	if got != want[1:] {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

func TestHTMLTableEscapesCellsAndHeadings(t *testing.T) {
	got := tableOf(t, `table([{a: "<b>x</b> & \"y\"\nz", n: 5, t: table([{i: "<i>"}])}], {"<H>": "a", N: "n", T: "t"})`).HTML
	for _, want := range []string{
		`">&lt;H&gt;</th>`, `">&lt;b&gt;x&lt;/b&gt; &amp; &#34;y&#34;<br>z</td>`, "&lt;i&gt;",
		`<td style="text-align:right;` + cellStyle + `">5</td>`, `<th style="text-align:right;` + headingStyle + `">N</th>`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %s", got, want)
		}
	}
	if strings.Count(got, "<table") != 1 || strings.Count(got, "text-align:right") != 2 {
		t.Errorf("want one table with one column on the right, got\n%s", got)
	}
}

func TestColumnsKeepTheOrderTheyWereWrittenIn(t *testing.T) {
	for source, want := range map[string]string{
		`table(record.lines, ["n", "k"])`:                              "n k",
		`table(record.lines, {Z: "n", A: "k"})`:                        "Z A",
		`table(map(record.lines, {Z: .n * 2, "A b": .k}))`:             "Z A b",
		`record.lines | map({{Z: .n, A: .k}}) | table()`:               "Z A",
		`table([{b: 1}, {a: 2}])`:                                      "a b",
		`table([{"Inv. No.": 1, l: [{x: 2}]}], ["inv. no.", "l.0.x"])`: "inv. no. l.0.x",
		`table([], ["a"])`:                                             "a",
		`table([])`:                                                    "",
	} {
		heading, _, _ := strings.Cut(tableOf(t, source).Text, "\n")
		if got := strings.Join(strings.Fields(heading), " "); got != want {
			t.Errorf("%s has the headings %q, want %q", source, got, want)
		}
	}
}

func TestTableIsTextOnceItIsData(t *testing.T) {
	checkValues(t, `
		[table([{a: 1}]), string(table([{a: 1}])), type(table([]))] => ["a\n-\n1","a\n-\n1","table"]
		type(fromJSON("{\"HTML\": \"<b>\", \"Text\": \"\"}")) => "map"`)
	if got := Plain(tableOf(t, "table([{a: 1}])")); got != "a\n-\n1" {
		t.Errorf("Plain gives %#v", got)
	}
}

func TestTableMistakes(t *testing.T) {
	checkErrors(t, `
		table(record) => table(): needs a list, not an object
		table([1]) => needs an object for each row, not the number 1
		table([{amount: 1}], ["amout"]) => the rows have no field "amout" (it has amount); did you mean "amount"?
		table(record.lines, [{A: 1}]) => a field's name for each column
		let c = {B: "n", A: "k"}; table(record.lines, c) => does not keep its order
		table(map(1..2000, ({(#): 1}))) => too much
		"<p>" + table([]) => cannot add the text "<p>" and a table`, evaluating(t))
}
