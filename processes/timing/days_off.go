package timing

import (
	"slices"
	"time"
)

// Weekend lists the days of the week that are not worked.
func (c *Calendar) Weekend() []time.Weekday {
	weekend := []time.Weekday{}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if !c.workingWeek().has(int(day)) {
			weekend = append(weekend, day)
		}
	}
	return weekend
}

// Holiday is a day that differs from the calendar's plain week.
type Holiday struct {
	Day time.Time
	// Name is that of a built-in holiday, if the day is one.
	Name string
	// Working marks a day that is worked in spite of the weekend or a built-in holiday.
	Working bool
}

// Holidays lists those from one day up to, but without, another. A holiday at the weekend is among them.
func (c *Calendar) Holidays(from, to time.Time) (days []Holiday) {
	names := map[time.Time]string{}
	for year := from.Year() - 1; year <= to.Year()+1; year++ {
		for _, holiday := range slices.Backward(c.holidays) {
			actual, observed := holiday.Calc(year)
			if names[dateOf(observed)] == "" {
				names[dateOf(observed)] = holiday.Name + " (stand-in day)"
			}
			names[dateOf(actual)] = holiday.Name
		}
	}
	for day := dateOf(from); day.Before(dateOf(to)); day = nextDay(day, 1) {
		_, dated := c.exceptions[day.Year()][date{day.Year(), int(day.Month()), day.Day()}]
		_, yearly := c.exceptions[0][date{0, int(day.Month()), day.Day()}]
		if dated || yearly || names[day] != "" {
			days = append(days, Holiday{day, names[day], c.IsWorkingDay(day)})
		}
	}
	return days
}
