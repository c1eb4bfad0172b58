// Package timing owns when a schedule fires, and which days are working days. It reads no clock and no store.
//
// A day is the date that a time.Time shows in its own zone. Days are returned as midnight UTC.
package timing

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rickar/cal/v2"

	"github.com/baton/baton/models/fault"
)

// maxDays bounds every walk over a calendar, at a hundred years.
const maxDays = 36_525

// weekdaysName is the built-in calendar without holidays.
const weekdaysName = "weekdays"

var (
	errTooFar      = errors.New("working days are counted over at most 100 years")
	mondayToFriday = span(int(time.Monday), int(time.Friday))
)

// The library works out holidays at midnight in the host's zone, which some zones skip when the clocks change.
func init() { cal.DefaultLoc = time.UTC }

// Calendar tells working days from weekends and holidays. It is safe for
// concurrent use. The zero Calendar works from Monday to Friday, all year.
type Calendar struct {
	name     string
	holidays []*cal.Holiday
	// weekend is Saturday and Sunday when it is nil.
	weekend []time.Weekday
	// exceptions say, by year, whether each of a custom calendar's own dates is a working day.
	exceptions map[int]map[date]bool
	// years holds a *workingYear for each year that was asked about.
	years sync.Map
}

// workingYear holds the dates of the working days, by the number of the month.
type workingYear [13]set

// Countries lists the names that Country takes, besides "weekdays".
func Countries() []string { return slices.Sorted(maps.Keys(countries)) }

// Country returns a built-in calendar, such as "us" or "de-by", named in any letter case.
func Country(name string) (*Calendar, error) {
	if c := builtIn(name); c != nil {
		return c, nil
	}
	country, _, _ := strings.Cut(codeOf(name), "-")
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
	return nil, fault.Errorf(fault.Invalid, "there is no holiday calendar %.40q; choose from %s", name, strings.Join(regions, ", "))
}

func builtIn(name string) *Calendar {
	code := codeOf(name)
	if holidays, ok := countries[code]; ok || code == weekdaysName {
		return &Calendar{name: code, holidays: holidays}
	}
	return nil
}

func codeOf(name string) string {
	code := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	if code == "uk" {
		return "gb"
	}
	return code
}

// Name is a built-in calendar's code, such as "de-by", or a custom one's name.
func (c *Calendar) Name() string { return cmp.Or(c.name, weekdaysName) }

// Title is a built-in calendar in words, such as "Germany, Bavaria", or a custom one's name.
func (c *Calendar) Title() string { return cmp.Or(titleOf(c.Name()), c.name) }

// IsWorkingDay is false at a weekend, on a holiday, and on the day off that stands in for one.
func (c *Calendar) IsWorkingDay(day time.Time) bool {
	year, number, date := day.Date()
	return c.year(year)[number].has(date)
}

func (c *Calendar) year(year int) *workingYear {
	known, _ := c.years.Load(year)
	if working, ok := known.(*workingYear); ok {
		return working
	}
	working, week := new(workingYear), c.workingWeek()
	for number := 1; number <= 12; number++ {
		working[number] = monthOf(year, number).on(week)
	}
	for _, holiday := range c.holidays {
		// A holiday can be taken in the year before or after, as 1 January is on 31 December.
		for near := year - 1; near <= year+1; near++ {
			actual, observed := holiday.Calc(near)
			for _, day := range []time.Time{actual, observed} {
				if !day.IsZero() && day.Year() == year {
					working[day.Month()] &^= setOf(day.Day())
				}
			}
		}
	}
	// A date in this year overrules one for every year.
	for _, exceptions := range []map[date]bool{c.exceptions[0], c.exceptions[year]} {
		for d, open := range exceptions {
			if working[d.month] &^= setOf(d.day); open {
				working[d.month] |= setOf(d.day) & monthOf(year, d.month).dates()
			}
		}
	}
	c.years.Store(year, working)
	return working
}

func (c *Calendar) workingWeek() set {
	if c.weekend == nil {
		return mondayToFriday
	}
	week := weekdayField.all()
	for _, day := range c.weekend {
		week &^= setOf(int(day))
	}
	return week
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
