package expression

import (
	"cmp"
	"time"

	"github.com/baton/baton/processes/timing"
)

// dayWeight is what one step along a calendar costs.
const dayWeight = 8

var (
	weekdays  = new(timing.Calendar)
	aCalendar = named(`a holiday calendar such as "us" or "de-by"`, func(name string) (*timing.Calendar, error) {
		if name == "weekdays" {
			return weekdays, nil
		}
		return timing.Country(name)
	})
)

var workdayFunctions = map[string]function{
	"isWorkingDay":       taking(1, isWorkingDay, aMoment, aCalendar, aZone),
	"addWorkingDays":     taking(2, addWorkingDays, aMoment, aCount, aCalendar, aZone),
	"workingDaysBetween": taking(2, workingDaysBetween, aMoment, aMoment, aCalendar, aZone),
}

func calendarAt(args []any, i int) *timing.Calendar {
	return cmp.Or(arg[*timing.Calendar](args, i), weekdays)
}

func isWorkingDay(_ *Scope, args []any) (any, error) {
	return calendarAt(args, 1).IsWorkingDay(arg[moment](args, 0).seenFrom(zoneAt(args, 2)).Time), nil
}

func addWorkingDays(s *Scope, args []any) (any, error) {
	m := arg[moment](args, 0).seenFrom(zoneAt(args, 3))
	to, err := calendarAt(args, 2).AddWorkingDays(m.Time, arg[int](args, 1))
	if err := cmp.Or(err, s.walk(m.midnight(), to)); err != nil {
		return nil, err
	}
	return m.showing(m.clock().Add(to.Sub(m.midnight()))).value()
}

func workingDaysBetween(s *Scope, args []any) (any, error) {
	from, to := bothDays(args, zoneAt(args, 3))
	count, err := calendarAt(args, 2).WorkingDaysBetween(from, to)
	return number(count), cmp.Or(err, s.walk(from, to))
}

func (s *Scope) walk(from, to time.Time) error {
	days := daysApart(from, to)
	return s.spend(max(days, -days) * dayWeight)
}
