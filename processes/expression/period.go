package expression

import "time"

// period is a day, a week, or some months: a step on the calendar, whatever the clocks do meanwhile.
type period struct{ days, months int }

// add stops at the end of a month that is too short: 31 January plus a month is the end of February.
func (p period) add(clock time.Time, n int) time.Time {
	if p.months == 0 {
		return clock.AddDate(0, 0, n*p.days)
	}
	moved := clock.AddDate(0, n*p.months, 0)
	if moved.Day() != clock.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

func (p period) adding() function {
	return taking(2, func(_ *Scope, args []any) (any, error) {
		m := arg[moment](args, 0).seenFrom(zoneAt(args, 2))
		return m.showing(p.add(m.clock(), arg[int](args, 1))).value()
	}, aMoment, aCount, aZone)
}

// firstDay is where the period that holds m begins. Weeks begin on Monday.
func (p period) firstDay(m moment) time.Time {
	if p.months == 0 {
		return m.midnight().AddDate(0, 0, -(sinceMonday(m.Time) % p.days))
	}
	return m.midnight().AddDate(0, -(int(m.Month()-1) % p.months), 1-m.Day())
}

func sinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func (p period) start(m moment) moment {
	m.Time = whenClocksShow(p.firstDay(m), m.Location())
	return m
}

// end is the period's last millisecond, or its last day if m is a date.
func (p period) end(m moment) moment {
	m.Time = whenClocksShow(p.add(p.firstDay(m), 1), m.Location()).Add(-time.Millisecond)
	return m
}

// edge gives a time for a date where a zone is named, or where the period is the day itself.
func (p period) edge(find func(period, moment) moment) function {
	return taking(1, func(_ *Scope, args []any) (any, error) {
		m := arg[moment](args, 0).at(zoneAt(args, 1))
		if p.days == 1 && m.form == dateOnly {
			m.form = instant
		}
		return find(p, m).value()
	}, aMoment, aZone)
}
