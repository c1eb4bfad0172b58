package schedules

import (
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/timing"
)

// MoveYears is how far ahead Moves looks.
const MoveYears = 2

// Move is the first slot of a schedule that a change to its calendar alters.
type Move struct {
	models.Schedule
	// From is the slot as it is, and To as it would be. Either is 0 if the schedule ends before it.
	From, To models.Instant
	Zone     *time.Location
}

// Moves lists the active schedules whose slots would change if a calendar were saved, or refuses as saving would.
func Moves(read models.Reader, name string, days timing.Custom, now models.Instant) (moves []Move, _ error) {
	next, err := checkCalendar(name, days)
	if err != nil {
		return nil, err
	}
	before, after := NewRules(read), NewRules(read)
	after.calendars[name] = next
	present, err := before.Calendar(name)
	if fault.CodeOf(err) == fault.Invalid {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	users, err := read.AllSchedules(models.ScheduleFilter{Calendar: name})
	if err != nil {
		return nil, err
	}
	changed := changedDays(present, next, now.Time())
	for _, s := range users {
		if !s.Active || s.MaxRuns != 0 && s.Runs >= s.MaxRuns {
			continue
		}
		will, err := after.Compile(s.Rule)
		if err != nil {
			return nil, wouldBreak(s, err.Error())
		}
		// One that is in trouble now has no slots to move.
		if was, err := before.Compile(s.Rule); err == nil {
			if move := firstMove(s, was, will, changed, now); move.From != move.To {
				moves = append(moves, move)
			}
		}
	}
	return moves, nil
}

// changedDays starts a month back, since a past day shifts the count of the month's working days.
func changedDays(was, will *timing.Calendar, now time.Time) (days []time.Time) {
	for day := now.AddDate(0, 0, -32); day.Before(now.AddDate(MoveYears, 0, 0)); day = day.AddDate(0, 0, 1) {
		if was.IsWorkingDay(day) != will.IsWorkingDay(day) {
			days = append(days, day)
		}
	}
	return days
}

// firstMove asks both rules only where they can differ: on a changed day or, for the nth working day, in its month.
func firstMove(s models.Schedule, was, will *timing.Rule, changed []time.Time, now models.Instant) Move {
	move := Move{Schedule: s, Zone: will.Zone()}
	for _, day := range changed {
		year, month, date := day.Date()
		if s.WorkdayDay != 0 {
			date = 1
		}
		from := max(now, models.At(time.Date(year, month, date, 0, 0, 0, 0, move.Zone))-1)
		if move.From, move.To = SlotAfter(was, s.ScheduleSettings, from), SlotAfter(will, s.ScheduleSettings, from); move.From != move.To {
			break
		}
	}
	return move
}
