package timing

import (
	"errors"
	"fmt"
	"strings"
)

// lastWeek stands in days.weeks for the last such weekday of a month.
const lastWeek = 0

// days is what the two day fields of a cron text say.
type days struct {
	dates       set
	beforeLast  set  // L is 0, L-3 is 3
	nearest     set  // 15W
	lastWeekday bool // LW

	weekdays set
	weeks    [7]set // for each weekday: 5#3, and 5L as lastWeek

	// either is set when a day need only match one of the two fields.
	either bool
}

var everyDay = days{dates: dateField.all(), weekdays: weekdayField.all()}

func (d *days) addDate(item string) error {
	if item == "LW" {
		d.lastWeekday = true
	} else if item == "L" {
		d.beforeLast |= setOf(0)
	} else if count, found := strings.CutPrefix(item, "L-"); found {
		n, ok := numberIn(count, 0, 30)
		if !ok {
			return fmt.Errorf("%.40q must count back from the last day by 30 days at most, as L-3 does", item)
		}
		d.beforeLast |= setOf(n)
	} else if date, found := strings.CutSuffix(item, "W"); found {
		n, ok := numberIn(date, 1, 31)
		if !ok {
			return fmt.Errorf("%.40q must have one day from 1 to 31 before the W, as 15W has", item)
		}
		d.nearest |= setOf(n)
	} else {
		return dateField.into(&d.dates)(starred(item))
	}
	return nil
}

func (d *days) addWeekday(item string) error {
	if item == "L" {
		return errors.New("an L needs a weekday before it: FRIL or 5L is the last Friday of the month")
	}
	name, week, numbered := strings.Cut(item, "#")
	n := lastWeek
	if numbered {
		var ok bool
		if n, ok = numberIn(week, 1, 5); !ok {
			return fmt.Errorf("%.40q must have a number from 1 to 5 after the #: FRI#3 is the third Friday of the month", item)
		}
	} else if name, numbered = strings.CutSuffix(item, "L"); !numbered {
		err := weekdayField.into(&d.weekdays)(starred(item))
		d.weekdays = (d.weekdays | d.weekdays>>7) & weekdayField.all()
		return err
	}
	weekday, err := weekdayField.value(name)
	d.weeks[weekday%7] |= setOf(n)
	return err
}

func starred(item string) string {
	if item == "?" {
		return "*"
	}
	return item
}

// join settles how the two fields combine, and drops what a field that takes every day makes idle.
func (d *days) join(either bool) {
	if d.anyDate() {
		d.beforeLast, d.nearest, d.lastWeekday = 0, 0, false
	}
	for weekday := range d.weeks {
		if d.weekdays.has(weekday) {
			d.weeks[weekday] = 0
		}
	}
	if d.either = either; either && (d.anyDate() || d.anyWeekday()) {
		*d = everyDay
	}
}

func (d *days) anyDate() bool    { return d.dates == dateField.all() }
func (d *days) anyWeekday() bool { return d.weekdays == weekdayField.all() }

// in returns the dates that match in a month, which only its length and first weekday set apart from others.
func (d *days) in(m month) set {
	byDate := d.dates
	for rest := d.beforeLast & span(0, m.length-1); rest != 0; rest &= rest - 1 {
		byDate |= setOf(m.length - rest.lowest())
	}
	for rest := d.nearest & m.dates(); rest != 0; rest &= rest - 1 {
		byDate |= setOf(m.nearestWeekday(rest.lowest()))
	}
	if d.lastWeekday {
		byDate |= setOf(m.nearestWeekday(m.length))
	}
	byWeekday := m.on(d.weekdays)
	for weekday, weeks := range d.weeks {
		for ; weeks != 0; weeks &= weeks - 1 {
			byWeekday |= pick(m.on(setOf(weekday)), placeOf(weeks.lowest()))
		}
	}
	if d.either {
		return (byDate | byWeekday) & m.dates()
	}
	return byDate & byWeekday
}

func placeOf(week int) int {
	if week == lastWeek {
		return -1
	}
	return week
}

// pick keeps the nth date, counted from 1, or back from -1. It keeps none when there are too few.
func pick(dates set, n int) set {
	if n < 0 {
		n += dates.size() + 1
	}
	if n < 1 || n > dates.size() {
		return 0
	}
	return setOf(dates.nth(n - 1))
}
