package timing

import (
	"iter"
	"time"
)

const (
	secondsPerMinute = 60
	secondsPerHour   = 60 * secondsPerMinute
	secondsPerDay    = 24 * secondsPerHour
)

// wall is what a calendar and clock show, in seconds since 1970 as if in UTC, where every day has 24 hours.
type wall int64

// month is one month of one year.
type month struct {
	year, number, length int
	// opens is the weekday of the 1st.
	opens int
	start wall
}

func monthOf(year, number int) month {
	first := time.Date(year, time.Month(number), 1, 0, 0, 0, 0, time.UTC)
	length := time.Date(year, time.Month(number+1), 0, 0, 0, 0, 0, time.UTC).Day()
	return month{year, number, length, int(first.Weekday()), wall(first.Unix())}
}

// monthsOver gives the months that hold something from one reading up to another.
func monthsOver(from, to wall) iter.Seq[month] {
	return func(yield func(month) bool) {
		for at := from; at < to; {
			year, number, _ := time.Unix(int64(at), 0).UTC().Date()
			m := monthOf(year, int(number))
			if !yield(m) {
				return
			}
			at = m.end()
		}
	}
}

func (m month) end() wall  { return m.start + wall(m.length)*secondsPerDay }
func (m month) dates() set { return span(1, m.length) }

// on returns the dates that fall on some weekdays.
func (m month) on(weekdays set) set {
	const weekly = 1<<1 | 1<<8 | 1<<15 | 1<<22 | 1<<29
	firstWeek := (weekdays | weekdays<<7) >> m.opens & span(0, 6)
	return firstWeek * weekly & m.dates()
}

// nearestWeekday is the day from Monday to Friday that is nearest to a date, within the month.
func (m month) nearestWeekday(date int) int {
	switch weekday := time.Weekday((m.opens + date - 1) % 7); {
	case weekday == time.Saturday && date == 1:
		return date + 2
	case weekday == time.Saturday:
		return date - 1
	case weekday == time.Sunday && date == m.length:
		return date - 2
	case weekday == time.Sunday:
		return date + 1
	}
	return date
}

// grid is every combination of some dates, hours, minutes and seconds within a month.
// Slots are numbered in order, so none has to be visited to count them or to find one.
type grid [4]set

var gridUnits = [4]int{secondsPerDay, secondsPerHour, secondsPerMinute, 1}

func (c *cron) on(dates set) grid { return grid{dates >> 1, c.hours, c.minutes, c.seconds} }

func (g grid) size() int { return g[0].size() * g[1].size() * g[2].size() * g[3].size() }

// before counts the slots in the month's first so many seconds.
func (g grid) before(seconds int) (count int) {
	within := true
	for i, values := range g {
		value := seconds / gridUnits[i]
		seconds -= value * gridUnits[i]
		if count *= values.size(); within {
			count += values.below(value)
			within = values.has(value)
		}
	}
	return count
}

// slot is how many seconds into the month the nth slot is, counted from 0.
func (g grid) slot(n int) (seconds int) {
	for i := len(g) - 1; i >= 0; i-- {
		seconds += g[i].nth(n%g[i].size()) * gridUnits[i]
		n /= g[i].size()
	}
	return seconds
}
