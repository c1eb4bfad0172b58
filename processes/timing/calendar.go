// Package timing owns which days are working days.
//
// A day is the date that a time.Time shows in its own zone. Days are returned as midnight UTC.
package timing

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rickar/cal/v2"
)

// maxDays bounds every walk over a calendar, at a hundred years.
const maxDays = 36_525

var errTooFar = errors.New("working days are counted over at most 100 years")

// The library works out holidays at midnight in the host's zone, which some zones skip when the clocks change.
func init() { cal.DefaultLoc = time.UTC }

// Calendar tells working days from weekends and holidays. It is safe for
// concurrent use. The zero Calendar works from Monday to Friday, all year.
type Calendar struct {
	holidays []*cal.Holiday
	// years holds a *holidaysOfYear for each year that was asked about.
	years sync.Map
}

// holidaysOfYear is indexed by time.Time.YearDay.
type holidaysOfYear [367]bool

// Countries lists the names that Country takes.
func Countries() []string { return slices.Sorted(maps.Keys(countries)) }

// Country returns a built-in calendar, such as "us" or "de-by", named in any letter case.
func Country(name string) (*Calendar, error) {
	code := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	if code == "uk" {
		code = "gb"
	}
	if holidays, ok := countries[code]; ok {
		return &Calendar{holidays: holidays}, nil
	}
	country, _, _ := strings.Cut(code, "-")
	var all, regions []string
	for _, known := range Countries() {
		prefix, _, _ := strings.Cut(known, "-")
		if all = append(all, prefix); prefix == country {
			regions = append(regions, known)
		}
	}
	if regions == nil {
		regions = slices.Compact(all)
	}
	return nil, fmt.Errorf("there is no holiday calendar %.40q; choose from %s", name, strings.Join(regions, ", "))
}

// IsWorkingDay is false at a weekend, on a holiday, and on the day off that stands in for one.
func (c *Calendar) IsWorkingDay(day time.Time) bool {
	return !cal.IsWeekend(day) && !c.year(day.Year())[day.YearDay()]
}

func (c *Calendar) year(year int) *holidaysOfYear {
	known, _ := c.years.Load(year)
	if closed, ok := known.(*holidaysOfYear); ok {
		return closed
	}
	closed := new(holidaysOfYear)
	for _, holiday := range c.holidays {
		// A holiday can be taken in the year before or after, as 1 January is on 31 December.
		for near := year - 1; near <= year+1; near++ {
			actual, observed := holiday.Calc(near)
			for _, day := range []time.Time{actual, observed} {
				if !day.IsZero() && day.Year() == year {
					closed[day.YearDay()] = true
				}
			}
		}
	}
	c.years.Store(year, closed)
	return closed
}

// AddWorkingDays returns the nth working day after day, or before it when n is negative. For 0 it is day itself.
func (c *Calendar) AddWorkingDays(day time.Time, n int) (time.Time, error) {
	day, step := dateOf(day), direction(int64(n))
	for walked := 0; n != 0; walked++ {
		if walked == maxDays {
			return time.Time{}, errTooFar
		}
		if day = nextDay(day, step); c.IsWorkingDay(day) {
			n -= step
		}
	}
	return day, nil
}

// WorkingDaysBetween counts the working days on the way from one day to another,
// with the last but without the first. It is negative when the way leads back.
func (c *Calendar) WorkingDaysBetween(from, to time.Time) (int, error) {
	day, end := dateOf(from), dateOf(to)
	if end.Sub(day).Abs() > maxDays*24*time.Hour {
		return 0, errTooFar
	}
	count, step := 0, direction(end.Unix()-day.Unix())
	for !day.Equal(end) {
		if day = nextDay(day, step); c.IsWorkingDay(day) {
			count += step
		}
	}
	return count, nil
}

func dateOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func nextDay(day time.Time, step int) time.Time { return day.Add(time.Duration(step) * 24 * time.Hour) }

func direction(n int64) int { return int(min(max(n, -1), 1)) }
