package views

import (
	"cmp"
	"slices"

	"github.com/baton/baton/jobs/upcoming"
)

const (
	monthLines = 4
	// monthCompared is the most runs in a line that is checked for overlaps. Beyond it, the Week says which of them do.
	monthCompared = 4
)

// layMonth gives a line to each schedule or cycle of a day, however often it runs.
func (u *Upcoming) layMonth() {
	for _, day := range u.plan.Days {
		d := u.dayOf(day)
		var shown []upcoming.Entry
		for e := range u.plan.On(day) {
			if len(shown) < monthLines {
				shown = append(shown, e)
			} else {
				d.More++
			}
		}
		slices.SortStableFunc(shown, func(a, b upcoming.Entry) int { return cmp.Compare(a.At, b.At) })
		for _, e := range shown {
			var overlaps []*upcoming.Series
			if e.Count <= monthCompared || e.Summary {
				overlaps = u.plan.Overlaps(e)
			}
			d.Lines = append(d.Lines, u.runOf(e, overlaps))
		}
		u.Days = append(u.Days, d)
	}
	u.sizeLines()
}
