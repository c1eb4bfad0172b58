package explore

import (
	"cmp"
	"slices"
)

// ranked is a row with what it is sorted by.
type ranked struct {
	measure measure
	place   place
	row     *Row
}

// fillSorted finds the first rows in order, of as many as the effort covers, while holding two pages of them at most.
func (t *Table) fillSorted(w *walk, limit int, start cursor) error {
	order := func(a, b ranked) int {
		byValue := a.measure.compare(b.measure)
		if w.Descending {
			byValue = -byValue
		}
		return cmp.Or(byValue, cmp.Compare(a.place.Index, b.place.Index), cmp.Compare(a.place.Skip, b.place.Skip))
	}
	var best []ranked
	var shown, worst *ranked
	if start.Last != nil {
		shown = &ranked{measure: measureOf(start.LastValue), place: *start.Last}
	}
	prune := func() {
		slices.SortFunc(best, order)
		if len(best) > limit {
			best, worst = best[:limit], new(best[limit])
		}
	}
	stopped, err := w.each(func(row *Row) bool {
		candidate := ranked{measure: measureOf(row.Cell(w.Sort)), place: row.place()}
		if (shown == nil || order(*shown, candidate) < 0) && (worst == nil || order(candidate, *worst) < 0) {
			candidate.row = new(row.clone())
			if best = append(best, candidate); len(best) > 2*limit {
				prune()
			}
		}
		return true
	})
	prune()
	for _, found := range best {
		t.Rows = append(t.Rows, *found.row)
	}
	if worst != nil {
		last := best[limit-1]
		value := last.row.Cell(w.Sort)
		value.Text = value.Text[:min(len(value.Text), 2*orderBytes)]
		t.Next = cursor{place: start.place, Last: &last.place, LastValue: value}.String()
	}
	if stopped != nil {
		t.stopAt(*stopped)
	}
	return err
}
