package tabular

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// merge is a cell that is merged across rows. Only its top row holds the value.
type merge struct{ column, top, bottom int }

// placeMerges refuses a cell that spans records, unless its column says what that means:
// a customer's name holds for each of them, while an amount must be paid only once.
func (r *reading) placeMerges() error {
	if r.sheet == nil {
		return nil
	}
	slices.SortFunc(r.sheet.merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	for _, m := range r.sheet.merges {
		f := r.field(m.column)
		_, skipped := slices.BinarySearch(r.skipped, m.top)
		switch {
		case m.top <= r.header.number || m.top >= r.last || skipped || !f.used:
		case f.column == nil || f.column.merged == "":
			return f.at(m.top, fmt.Errorf("the cell is merged down to row %d; under columns, set %s to give its value to each of those rows, or merged: first to give it to the first alone",
				m.bottom, f.setting("merged", "repeat")))
		case f.column.merged == "repeat":
			f.merges = append(f.merges, m)
		}
	}
	return nil
}

// cellOf gives the field's cell in each row, from top to bottom.
func (f *field) cellOf(r *row) cell {
	c := r.at(f.index)
	for len(f.merges) > 0 && f.merges[0].bottom < r.number {
		f.merges, f.repeated = f.merges[1:], cell{}
	}
	if len(f.merges) == 0 || r.number < f.merges[0].top {
		return c
	}
	if r.number == f.merges[0].top {
		f.repeated = c
		f.repeated.text = bytes.Clone(c.text)
	}
	return f.repeated
}
