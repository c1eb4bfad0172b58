package api

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/timing"
)

// Workday is a time of day on one working day of each month, or on all of them.
type Workday struct {
	Day  *int   `json:"day,omitempty" doc:"1 to 23, or -1 to -23 from the month's end; absent for every working day"`
	Time string `json:"time" example:"09:00"`
}

// UnmarshalJSON refuses an unknown field, since a mistyped day would mean every working day.
func (w *Workday) UnmarshalJSON(text []byte) error {
	type plain Workday
	if err := decode(text, (*plain)(w)); err != nil {
		return fault.Errorf(fault.Invalid, "in workday, %w", err)
	}
	return nil
}

// ScheduleTimes say when a schedule fires. huma reads only embedded types that are exported.
type ScheduleTimes struct {
	Cron     optional[*string]  `json:"cron,omitempty" doc:"Five fields, or six with seconds first; it replaces a workday rule"`
	Workday  optional[*Workday] `json:"workday,omitempty" doc:"It replaces a cron rule"`
	Calendar optional[*string]  `json:"calendar,omitempty" doc:"A built-in calendar, such as us, or a custom one"`
	Timezone optional[*string]  `json:"timezone,omitempty" doc:"An IANA name; UTC unless given"`
	StartsAt optional[*string]  `json:"starts_at,omitempty" format:"date-time"`
	EndsAt   optional[*string]  `json:"ends_at,omitempty" format:"date-time"`
}

// ScheduleSettings are what can be set in a schedule. A field that is absent stays as it is, and null gives its default.
type ScheduleSettings struct {
	ScheduleTimes
	Active       optional[*bool] `json:"active,omitempty" doc:"True unless given; never null"`
	SkipOverlap  optional[*bool] `json:"skip_overlap,omitempty" doc:"True unless given"`
	GraceSeconds optional[*int]  `json:"grace_seconds,omitempty" doc:"60 unless given"`
	MaxRuns      optional[*int]  `json:"max_runs,omitempty"`
	Rows         json.RawMessage `json:"rows,omitempty" doc:"A list of up to 100 records that replace the source's"`
}

// patch sets a field to the value given, or to its default for null.
func patch[T any](field *T, given optional[*T], preset T) {
	if given.value != nil {
		*field = *given.value
	} else if given.given {
		*field = preset
	}
}

func (t ScheduleTimes) apply(s *models.ScheduleSettings) error {
	patch(&s.Calendar, t.Calendar, "")
	patch(&s.Timezone, t.Timezone, "")
	return cmp.Or(t.applyRule(&s.Rule), patchTime(&s.StartsAt, "starts_at", t.StartsAt), patchTime(&s.EndsAt, "ends_at", t.EndsAt))
}

func (t ScheduleTimes) applyRule(rule *models.Rule) error {
	workday := t.Workday.value
	if t.Workday.given || t.Cron.value != nil {
		rule.WorkdayDay, rule.WorkdayTime = 0, ""
	}
	if workday != nil {
		rule.Cron = ""
	}
	patch(&rule.Cron, t.Cron, "")
	switch {
	case workday == nil:
		return nil
	case workday.Time == "":
		return fault.Errorf(fault.Invalid, `workday.time is missing; give a time of day, such as "09:00"`)
	case workday.Day == nil:
	case *workday.Day == 0:
		return fault.Errorf(fault.Invalid, "workday.day cannot be 0; count from 1 to %d or from -1 for the last, or leave it out for every working day", timing.MaxWorkday)
	default:
		rule.WorkdayDay = *workday.Day
	}
	rule.WorkdayTime = workday.Time
	return nil
}

func patchTime(field *models.Instant, name string, given optional[*string]) error {
	if given.value == nil {
		if given.given {
			*field = 0
		}
		return nil
	}
	at, err := time.Parse(time.RFC3339, *given.value)
	if err != nil {
		return fault.Errorf(fault.Invalid, "%s is %.100q; it must be a time with its zone, such as 2027-01-31T09:00:00Z", name, *given.value)
	}
	*field, err = schedules.Bound(name, at)
	return err
}

func (given ScheduleSettings) apply(s *models.ScheduleSettings) error {
	if given.Active.given && given.Active.value == nil {
		return fault.Errorf(fault.Invalid, "active cannot be null; it is true or false")
	}
	if most := given.MaxRuns.value; most != nil && *most == 0 {
		return fault.Errorf(fault.Invalid, "max_runs cannot be 0; give null for no limit, or active: false for no runs")
	}
	preset := schedules.Defaults()
	patch(&s.Active, given.Active, preset.Active)
	patch(&s.SkipOverlap, given.SkipOverlap, preset.SkipOverlap)
	patch(&s.GraceSeconds, given.GraceSeconds, preset.GraceSeconds)
	patch(&s.MaxRuns, given.MaxRuns, preset.MaxRuns)
	if string(given.Rows) == "null" {
		s.Rows = nil
	} else if given.Rows != nil {
		s.Rows = given.Rows
	}
	return given.ScheduleTimes.apply(s)
}
