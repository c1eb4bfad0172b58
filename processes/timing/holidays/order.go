package holidays

import (
	"fmt"
	"time"

	"github.com/baton/baton/processes/timing"
)

const inWords = "2 January 2006"

func readLines(lines []line) (Dates, error) {
	var entries []entry
	var o order
	for _, l := range lines {
		e, err := l.entry()
		switch {
		case err == nil && len(entries) == timing.MaxDates:
			return nil, errTooMany
		case err == nil:
			entries = append(entries, e)
			o.learn(l, e.first)
			o.learn(l, e.last)
		case l.hasDate() || !l.isAside(entries == nil):
			return nil, l.refuse(err)
		}
	}
	if entries == nil && lines != nil {
		// With no date below it, the first line is no title.
		return nil, lines[0].refuse(errNoDate)
	}
	if err := o.verdict(); err != nil {
		return nil, err
	}
	days := list{}
	for _, e := range entries {
		first, last := o.read(e.first), o.read(e.last)
		if e.layout == timing.YearlyLayout && last.Before(first) {
			first = first.AddDate(-1, 0, 0)
		}
		if err := days.add(first, last, e.layout, e.name); err != nil {
			return nil, e.refuse(err)
		}
	}
	return days.dates(), nil
}

// order judges from a whole list whether 03/04/2027 has its day or its month first.
type order struct {
	// Each is the first date of its kind: one that can only be read in one way, and one that differs by the way.
	dayFirst, monthFirst, doubtful *sample
	// swappable is a sheet's date cell whose day could be its month, and sound one whose day could not.
	swappable, sound *sample
}

type sample struct {
	spelt
	line line
}

func (s *sample) String() string { return fmt.Sprintf("%s in %s", quote(s.text), s.line) }

func (o *order) learn(l line, s spelt) {
	var kind **sample
	switch day := s.dayFirst.Day(); {
	case s.monthFirst.IsZero():
		kind = &o.dayFirst
	case s.dayFirst.IsZero():
		kind = &o.monthFirst
	case !s.dayFirst.Equal(s.monthFirst):
		kind = &o.doubtful
	case !l.inSheet || s.text != s.dayFirst.Format(time.DateOnly) || day == int(s.dayFirst.Month()):
		return
	case day <= 12:
		kind = &o.swappable
	default:
		kind = &o.sound
	}
	if *kind == nil {
		*kind = &sample{s, l}
	}
}

func (o *order) verdict() error {
	switch proven := o.dayFirst != nil || o.monthFirst != nil; {
	case o.dayFirst != nil && o.monthFirst != nil:
		return fmt.Errorf("%s has its day first, but %s has its month first; write them alike", o.dayFirst, o.monthFirst)
	case o.doubtful != nil && !proven:
		a, b := o.doubtful.dayFirst, o.doubtful.monthFirst
		return fmt.Errorf("%s could be %s or %s, and no other date shows which; write %s or %s",
			o.doubtful, a.Format(inWords), b.Format(inWords), a.Format(time.DateOnly), b.Format(time.DateOnly))
	case proven && o.swappable != nil && o.sound == nil:
		// A spreadsheet that expects the other order converts what it can, wrongly, and leaves the rest as text.
		return fmt.Errorf("%s is a date while others are text, so the spreadsheet may have swapped day and month; write them all as 2027-12-24", o.swappable)
	}
	return nil
}

func (o *order) read(s spelt) time.Time {
	if o.monthFirst != nil {
		return s.monthFirst
	}
	return s.dayFirst
}
