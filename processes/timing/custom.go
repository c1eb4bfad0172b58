package timing

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/baton/baton/models/fault"
)

const (
	// MaxDates is how many holidays a custom calendar can have, and how many extra working days.
	MaxDates = 10_000
	// MaxCalendarName is the length of the longest name, in characters.
	MaxCalendarName = 100

	// YearlyLayout is how a date that comes every year is written: 12-24.
	YearlyLayout = "01-02"
)

// Custom is a calendar of a workspace's own.
type Custom struct {
	// Base names the built-in calendar whose holidays it starts with, if any.
	Base string
	// Weekend is Saturday and Sunday when it is nil. An empty list is no weekend.
	Weekend []time.Weekday
	// Holidays and WorkingDays overrule those two. Each is a date such as 2027-12-24, or 12-24 for every year.
	Holidays, WorkingDays []string
}

// date has the year 0 when it comes every year.
type date struct{ year, month, day int }

// NewCalendar checks a custom calendar.
func NewCalendar(name string, custom Custom) (*Calendar, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > MaxCalendarName || strings.ContainsFunc(name, unicode.IsControl) {
		return nil, fault.Errorf(fault.Invalid, "a calendar needs a name: one line of up to %d characters", MaxCalendarName)
	}
	if taken := builtIn(name); taken != nil {
		return nil, fault.Errorf(fault.Invalid, "%q names a built-in calendar (%s); choose another name", name, taken.Title())
	}
	base, err := Country(cmp.Or(strings.TrimSpace(custom.Base), weekdaysName))
	if err != nil {
		return nil, err
	}
	for _, day := range custom.Weekend {
		if day < time.Sunday || day > time.Saturday {
			return nil, fault.Errorf(fault.Invalid, "%d is no weekday; they go from 0 for Sunday to 6 for Saturday", day)
		}
	}
	c := &Calendar{name: name, holidays: base.holidays, weekend: slices.Clone(custom.Weekend), exceptions: map[int]map[date]bool{}}
	if err := cmp.Or(c.except(custom.Holidays, false), c.except(custom.WorkingDays, true)); err != nil {
		return nil, err
	}
	for m := range monthsOver(epoch, epoch+horizon) {
		if c.year(m.year)[m.number] != 0 {
			return c, nil
		}
	}
	return nil, fault.Errorf(fault.Invalid, "the calendar %q has no working days; take a day out of its weekend or holidays, or add working days", name)
}

func (c *Calendar) except(dates []string, working bool) error {
	if len(dates) > MaxDates {
		return fault.Errorf(fault.Invalid, "a calendar can have at most 10,000 holidays and as many extra working days")
	}
	for _, text := range dates {
		d, err := parseDate(text)
		if err != nil {
			return err
		}
		if before, ok := c.exceptions[d.year][d]; ok && before != working {
			return fault.Errorf(fault.Invalid, "%s is both a holiday and a working day; take it out of one list", strings.TrimSpace(text))
		}
		if c.exceptions[d.year] == nil {
			c.exceptions[d.year] = map[date]bool{}
		}
		c.exceptions[d.year][d] = working
	}
	return nil
}

func parseDate(text string) (date, error) {
	text = strings.TrimSpace(text)
	t, err := time.Parse(YearlyLayout, text)
	if err != nil {
		if t, err = time.Parse(time.DateOnly, text); err != nil {
			return date{}, fault.Errorf(fault.Invalid, "%.40q is not a date; write 2027-12-24, or 12-24 for every year", text)
		}
		if t.Year() < 1900 || t.Year() > 2199 {
			return date{}, fault.Errorf(fault.Invalid, "%s is outside the years 1900 to 2199", text)
		}
	}
	return date{t.Year(), int(t.Month()), t.Day()}, nil
}
