package tabular

import (
	"iter"
	"math"
	"strconv"
)

// sums adds up a table's columns. Few tables have a row that calls for it, so it reads
// the table by itself, and only as far as it is asked.
type sums struct {
	table *table
	next  func() (*row, error, bool)
	stop  func()
	// ahead is the row that has been read and not yet added.
	ahead *row
	// totals lists the totals rows that have not been passed yet.
	totals []int
	// whole is over all records, and group over those since the last totals row.
	whole, group []sum
}

// sum is one column's, with its cells read in each way.
type sum struct {
	value [2]float64
	count int
}

func (s *sums) close() {
	if s.stop != nil {
		s.stop()
	}
}

func (s *sums) leaveOut(number int) { s.totals = append(s.totals, number) }

// matches counts the figures in a row that are the sum of at least so many above them.
func (s *sums) matches(r *row, least int) (count int) {
	s.addAbove(r.number)
	for i, c := range r.cells[:min(len(r.cells), len(s.whole))] {
		if figures, ok := figuresOf(c); ok && (s.whole[i].is(figures, least) || s.group[i].is(figures, least)) {
			count++
		}
	}
	return count
}

func (s sum) is(figures [2]float64, least int) bool {
	// The figures may each have been rounded to cents after the total was taken.
	slack := 0.006 * math.Sqrt(float64(s.count))
	for _, w := range ways {
		if s.count >= least && math.Abs(figures[w]) > slack && math.Abs(s.value[w]-figures[w]) <= slack+1e-12*math.Abs(figures[w]) {
			return true
		}
	}
	return false
}

func (s *sums) addAbove(number int) {
	if s.next == nil {
		s.next, s.stop = iter.Pull2(s.table.rows)
		s.whole, s.group = make([]sum, len(s.table.head[0].cells)), make([]sum, len(s.table.head[0].cells))
		s.ahead, _, _ = s.next()
	}
	// After an error there are no more rows, and the first pass meets the error itself.
	for ; s.ahead != nil && s.ahead.number < number; s.ahead, _, _ = s.next() {
		if len(s.totals) > 0 && s.totals[0] == s.ahead.number {
			s.totals = s.totals[1:]
			clear(s.group)
		} else if s.ahead.number > s.table.head[0].number {
			s.add(s.ahead)
		}
	}
}

func (s *sums) add(r *row) {
	for i, c := range r.cells[:min(len(r.cells), len(s.whole))] {
		figures, ok := figuresOf(c)
		if !ok {
			continue
		}
		for _, into := range [...]*sum{&s.whole[i], &s.group[i]} {
			into.value[0] += figures[0]
			into.value[1] += figures[1]
			into.count++
		}
	}
}

// figuresOf reads a cell as a number in each way. A way that it does not fit gives NaN.
func figuresOf(c cell) (figures [2]float64, ok bool) {
	var scratch [32]byte
	for _, w := range ways {
		text, err := c.text, error(nil)
		if c.kind != numberCell {
			text, err = appendNumber(scratch[:0], c.text, w)
		}
		if figures[w] = math.NaN(); err == nil {
			figures[w], _ = strconv.ParseFloat(string(text), 64)
			ok = true
		}
	}
	return figures, ok
}
