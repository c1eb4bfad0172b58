package views

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/baton/baton/jobs/explore"
	"github.com/baton/baton/models/status"
)

// Data is a step's output as a table, for the template "data".
type Data struct {
	Frame
	explore.Table
	Query explore.Query
}

// Preview is the Data Preview: a fragment for static/preview.js, not a whole page.
type Preview struct{ Data }

func (Preview) template() string { return "preview" }

// Name is what the table is of.
func (d Data) Name() string { return cmp.Or(d.Step.Title, d.Step.ID, "Source") }

// Live reports whether more may come.
func (d Data) Live() bool { return !d.Run.ID.IsZero() && !d.Run.Status.Finished() }

// Once reports whether the step runs once for the whole run.
func (d Data) Once() bool { return d.Step.Stage != status.EachRecord }

// Listed reports whether the rows are the items of lists.
func (d Data) Listed() bool {
	return slices.ContainsFunc(d.Rows, func(row explore.Row) bool { return row.Listed })
}

// Dry reports whether rows show what the step would have sent.
func (d Data) Dry() bool {
	return slices.ContainsFunc(d.Rows, func(row explore.Row) bool { return row.Dry && row.HasOutput() })
}

// Keyed reports whether any row has a key.
func (d Data) Keyed() bool {
	return slices.ContainsFunc(d.Rows, func(row explore.Row) bool { return row.Key != "" })
}

// Span is how many columns a note runs across.
func (d Data) Span() int { return len(d.Columns) + 1 }

// Note is a row's error or warning, or why it has no cells.
func (Data) Note(row explore.Row) string {
	if row.Error == "" && row.Listed && row.Item == 0 {
		return "No rows"
	}
	return brief(row.Error)
}

// Look is a row's status.
func (Data) Look(row explore.Row) look {
	if row.Dry {
		return dryLook(row.HasOutput())
	}
	return lookOf(row.Status)
}

func dryLook(hasOutput bool) look {
	if hasOutput {
		return look{"retry", "skip", "Would have sent"}
	}
	return look{"quiet", "skip", "Left out"}
}

// Place is a row's record, from 1, and its item if it has one.
func (d Data) Place(row explore.Row) string {
	switch {
	case d.Once():
		return number(max(1, row.Item))
	case row.Item > 0:
		return number(row.Index+1) + " · " + number(row.Item)
	}
	return number(row.Index + 1)
}

// Extent says which of the rows these are.
func (d Data) Extent() string {
	q, shown := d.Query, len(d.Rows)
	starts, ends := q.Cursor == "" && q.From == 0, d.Next == "" && !d.Partial
	of := count(d.Total, "record")
	switch {
	case q.Searches() && starts && ends:
		return count(shown, "matching row")
	case q.Searches():
		return count(shown, "matching row") + " on this page"
	case d.Once() && starts && ends:
		return count(shown, "row")
	case d.Once() && starts:
		return "First " + count(shown, "row")
	case d.Once():
		return count(shown, "further row")
	case d.Listed() && starts && ends:
		return count(d.dataRows(), "row") + " from " + of
	case d.Listed() && starts:
		return "First " + count(shown, "row") + " from " + of
	case starts && ends:
		return of
	case starts:
		return "First " + number(shown) + " of " + of
	}
	return count(shown, "further row") + " from " + of
}

func (d Data) dataRows() (n int) {
	for _, row := range d.Rows {
		if row.HasOutput() {
			n++
		}
	}
	return n
}

// Unreached counts the run's records that have no result of the step.
func (d Data) Unreached() int {
	if d.Step.ID == "" || d.Once() {
		return 0
	}
	n := d.Run.Total
	for _, count := range d.Counts {
		n -= count.Count
	}
	return n
}

// Reach says how far a reading went, if it did not take in the whole run.
func (d Data) Reach() string {
	sorted := d.Query.Sort != ""
	if !d.Partial && (!sorted || d.From == 0) {
		return ""
	}
	part := fmt.Sprintf("records %s to %s of %s", number(d.From+1), number(d.To), number(d.Run.Total))
	if d.To <= d.From {
		part = "part of one long list"
	}
	if sorted {
		return "Only " + part + " are in this order."
	}
	return "Only " + part + " have been looked at."
}

// Absence says why there is no table.
func (d Data) Absence() string {
	run := d.Run
	switch {
	case d.State == explore.Empty && d.Total > 0:
		return "The step ran and gave no rows."
	case d.State == explore.Empty:
		return "The source was read and had no records."
	case run.ID.IsZero() && d.Step.ID == "":
		return "No recent run has read the source. Run a test to see its records."
	case run.ID.IsZero():
		return "No recent run has a result of this step. Run the step to see its output."
	case d.Live():
		return "The run has not come to it yet."
	case run.Trial.Step != "":
		return "This test ran only step " + run.Trial.Step + "."
	}
	return "The run ended without coming to it."
}

// Heading is a column's head, which sorts by it: upwards, then downwards, then not at all.
type Heading struct {
	explore.Column
	// Order is the value of aria-sort, or empty.
	Order, Link string
	// AsRows leads to the table of a list's items.
	AsRows string
}

// Heading is that of one of the table's own columns, or of the output's.
func (d Data) Heading(name string) Heading {
	h := Heading{Column: explore.Column{Name: name}, Link: d.With("sort", name, "order", "", "cursor", "")}
	switch {
	case d.Query.Sort != name:
	case d.Query.Descending:
		h.Order, h.Link = "descending", d.With("sort", "", "order", "", "cursor", "")
	default:
		h.Order, h.Link = "ascending", d.With("order", "desc", "cursor", "")
	}
	return h
}

// Headings are those of the output's columns.
func (d Data) Headings() []Heading {
	headings, listed := make([]Heading, len(d.Columns)), d.Listed()
	for i, column := range d.Columns {
		headings[i] = d.Heading(column.Name)
		if headings[i].Column = column; column.Usual == explore.List && !listed {
			headings[i].AsRows = d.With("list", column.Name, "sort", "", "order", "", "cursor", "")
		}
	}
	return headings
}

const cellBytes = 160

// Cells draws a row's cells. A template would take several times as long over the thousands on a page.
func (d Data) Cells(row explore.Row) template.HTML {
	var html strings.Builder
	for i, cell := range row.Cells {
		column, class, text := d.Columns[i], "", cell.Text
		switch {
		case cell.Type == explore.Missing && !row.HasOutput():
		case cell.Empty():
			class, text = "none", map[explore.Type]string{explore.Missing: "missing", explore.Null: "null", explore.Text: "empty"}[cell.Type]
		case cell.Type != column.Usual:
			if class = "odd"; cell.Quoted() {
				text = `"` + text + `"`
			}
		}
		if column.Usual == explore.Number {
			class += " figure"
		}
		if len(text) > cellBytes {
			text = strings.ToValidUTF8(text[:cellBytes], "") + "…"
		}
		text = template.HTMLEscapeString(text)
		html.WriteString(`<td class="` + class + `"`)
		if len(text) > cellBytes/4 {
			html.WriteString(` title="` + text + `"`)
		}
		html.WriteString(">" + text + "</td>")
	}
	return template.HTML(html.String())
}

// Address is that of a page of the run, such as "table", with this page's parameters but for those given.
func (d Data) Address(page string, without ...string) string {
	query := d.URL.Query()
	for _, name := range without {
		query.Del(name)
	}
	return (&url.URL{Path: "/runs/" + d.Run.ID.String() + "/" + page, RawQuery: query.Encode()}).RequestURI()
}
