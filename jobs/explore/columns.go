package explore

import (
	"slices"
	"strings"
)

// MaxColumns is the most columns on a page.
const MaxColumns = 60

// Column describes a column by the rows of one page.
type Column struct {
	Name string
	// Type is that of its values that are not empty, or Null if it has none.
	Type Type
	// Usual is the type that most of them have, which is Type unless that is Mixed.
	Usual Type
	// Empty counts the rows with an output in which it is missing, null or text of nothing.
	Empty int
}

// header gathers the names of columns, as they first appear.
type header struct {
	names  []string
	places map[string]int
}

func (h *header) add(fields []field) {
	if h.places == nil {
		h.places = map[string]int{}
	}
	for _, field := range fields {
		if _, known := h.places[field.name]; !known {
			h.places[field.name], h.names = len(h.names), append(h.names, field.name)
		}
	}
}

// settle puts what a kind of step is run for ahead of what comes with it, and keeps the first most names.
func (h *header) settle(kind string, most int) {
	weights := map[string]map[string]int{
		"http": {"status": -3, "method": -3, "url": -2, "body": -1, "headers": 1},
		"sql":  {"affected": 1}, "command": {"stdout": -1},
	}[kind]
	weight := func(name string) int {
		if end := strings.IndexAny(name, ".["); end >= 0 {
			name = name[:end]
		}
		return weights[name]
	}
	slices.SortStableFunc(h.names, func(a, b string) int { return weight(a) - weight(b) })
	h.names = h.names[:min(len(h.names), most)]
	clear(h.places)
	for i, name := range h.names {
		h.places[name] = i
	}
}

// spread puts fields in their columns' cells.
func (h *header) spread(fields []field, cells []Cell) {
	clear(cells)
	for _, field := range fields {
		if i, shown := h.places[field.name]; shown {
			cells[i] = field.Cell
		}
	}
}

func (t *Table) layOut() {
	var h header
	for _, row := range t.Rows {
		h.add(row.fields)
	}
	t.MoreColumns = len(h.names) > MaxColumns
	h.settle(t.Step.Kind, MaxColumns)
	for i := range t.Rows {
		t.Rows[i].Cells = make([]Cell, len(h.names))
		h.spread(t.Rows[i].fields, t.Rows[i].Cells)
	}
	for i, name := range h.names {
		t.Columns = append(t.Columns, describe(name, i, t.Rows))
	}
}

func describe(name string, at int, rows []Row) Column {
	column, counts := Column{Name: name, Type: Null, Usual: Null}, map[Type]int{}
	for _, row := range rows {
		if cell := row.Cells[at]; !cell.Empty() {
			if counts[cell.Type]++; counts[cell.Type] > counts[column.Usual] {
				column.Usual = cell.Type
			}
		} else if row.HasOutput() {
			column.Empty++
		}
	}
	if column.Type = column.Usual; len(counts) > 1 {
		column.Type = Mixed
	}
	return column
}
