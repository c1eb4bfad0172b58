package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/baton/baton/processes/expression"
)

// layout is the fields that a table's header and the declared columns make.
type layout struct {
	header *row
	// byColumn has a field for each column of the file, and declared those of `columns` in their order.
	byColumn, declared []*field
	// taken holds the names in use, in lower case.
	taken map[string]bool
	// padded is the first row of text with more cells than the header, and open the first whose last cell is empty.
	padded, open int
}

func newLayout(header *row, columns Columns) (*layout, error) {
	l := &layout{header: header, taken: map[string]bool{}}
	names, uses := make([]string, len(header.cells)), map[string]int{}
	for i, c := range header.cells {
		names[i] = strings.Join(strings.Fields(string(c.text)), " ")
		l.taken[strings.ToLower(names[i])] = true
		uses[strings.ToLower(names[i])]++
	}
	counts := map[string]int{}
	for i, name := range names {
		f := &field{index: i, name: name, heading: name, used: name != ""}
		switch lower := strings.ToLower(name); {
		case name == "":
			f.name = l.claim("column_" + columnLetters(i))
		case uses[lower] > 1 && len(columns) == 0:
			return nil, inRow(header.number, fmt.Errorf("%d columns are named %s; rename them, or list the columns that you need under columns", uses[lower], quote(name)))
		case uses[lower] > 1:
			// None keeps the plain name, so that no step reads the wrong one.
			counts[lower]++
			f.name = l.claim(name + "_" + strconv.Itoa(counts[lower]))
		}
		l.byColumn = append(l.byColumn, f)
	}
	if err := l.declare(columns); err != nil {
		return nil, inRow(header.number, err)
	}
	return l, nil
}

// claim returns a name that no other field has.
func (l *layout) claim(name string) string {
	for l.taken[strings.ToLower(name)] {
		name += "_"
	}
	l.taken[strings.ToLower(name)] = true
	return name
}

func (l *layout) declare(columns Columns) error {
	if len(columns) == 0 {
		return nil
	}
	named := map[string][]*field{}
	for _, f := range l.byColumn {
		for _, name := range slices.Compact([]string{fold(f.name), fold(f.heading)}) {
			named[name] = append(named[name], f)
		}
	}
	var missing []string
	for i, column := range columns {
		matches := named[column.folded]
		if exact := slices.IndexFunc(matches, func(f *field) bool { return strings.EqualFold(f.name, column.Name) }); exact >= 0 {
			matches = matches[exact : exact+1]
		}
		switch {
		case len(matches) > 1:
			return fmt.Errorf("columns %s and %s could both be %s; under columns, call it %s or %s", columnLetters(matches[0].index),
				columnLetters(matches[1].index), quote(column.Name), quote(matches[0].name), quote(matches[1].name))
		case len(matches) == 0 || matches[0].column != nil:
			missing = append(missing, column.Name)
		default:
			matches[0].declare(&columns[i])
			l.declared = append(l.declared, matches[0])
		}
	}
	return l.lacks(missing)
}

func (l *layout) lacks(missing []string) error {
	if missing == nil {
		return nil
	}
	var headings, spare, quoted []string
	for _, f := range l.byColumn {
		if f.heading != "" {
			headings = append(headings, f.heading)
		}
		if f.heading != "" && f.column == nil {
			spare = append(spare, f.heading)
		}
	}
	for _, name := range missing {
		quoted = append(quoted, quote(name))
	}
	hint := ""
	if len(l.declared) == 0 {
		hint = "; if another row names the columns, set header_row"
	}
	return fmt.Errorf("the header has no column %s (it has %s)%s", strings.Join(quoted, " or "),
		expression.Excerpt(strings.Join(headings, ", "), 400), cmp.Or(expression.Suggest(missing[0], spare), hint))
}

// field returns the field of a column, which may lie to the right of the header.
func (l *layout) field(column int) *field {
	for i := len(l.byColumn); i <= column; i++ {
		l.byColumn = append(l.byColumn, &field{index: i, name: l.claim("column_" + columnLetters(i))})
	}
	return l.byColumn[column]
}

// fields are those of a record: the declared ones first. A column with neither a name nor a value has none.
func (l *layout) fields() []*field {
	others := slices.DeleteFunc(slices.Clone(l.byColumn), func(f *field) bool { return f.column != nil || !f.used })
	return slices.Concat(l.declared, others)
}

// isHeader reports whether a row repeats the header, as on each page of a report.
func (l *layout) isHeader(r *row) bool {
	for i, c := range l.header.cells {
		if string(c.text) != string(r.at(i).text) {
			return false
		}
	}
	return l.header.filled() > 1
}

var errNeedsQuotes = errors.New(`a cell that holds the separator or a line break needs quotes (") around it`)

// checkCells refuses a row of text whose cells may have slipped into other columns.
func (l *layout) checkCells(r *row, fill bool) error {
	count, named := len(r.cells), l.header.end()
	ragged := func(number, count int) error {
		return inRow(number, fmt.Errorf("the header has %d columns and this row has %d; %w", named, count, errNeedsQuotes))
	}
	switch {
	case count < named && !fill:
		return fmt.Errorf("%w; if it only lacks empty cells at its end, set short_rows: fill", ragged(r.number, count))
	case count > len(l.header.cells) && r.end() > named:
		return ragged(r.number, count)
	case count > len(l.header.cells):
		l.padded = cmp.Or(l.padded, r.number)
	case r.at(named - 1).empty():
		l.open = cmp.Or(l.open, r.number)
	}
	// An empty cell too many is a trailing separator, unless it could be an empty last column that was pushed along.
	if l.padded > 0 && l.open > 0 {
		return ragged(l.padded, len(l.header.cells)+1)
	}
	return nil
}
