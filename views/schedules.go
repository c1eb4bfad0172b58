package views

import (
	"cmp"
	"net/url"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/timing"
)

// The messages about schedules and calendars.
const (
	ScheduleSaved   Flash = "schedule-saved"
	ScheduleOn      Flash = "schedule-on"
	ScheduleOff     Flash = "schedule-off"
	ScheduleDeleted Flash = "schedule-deleted"
	SchedulesFired  Flash = "schedules-fired"
	CalendarSaved   Flash = "calendar-saved"
	CalendarDeleted Flash = "calendar-deleted"
)

func (f Flash) scheduleText() string {
	return map[Flash]string{
		ScheduleSaved:   "Schedule saved. Nothing runs now.",
		ScheduleOn:      "Switched on. Nothing runs until its next time.",
		ScheduleOff:     "Switched off. It starts no more runs.",
		ScheduleDeleted: "Schedule deleted.",
		SchedulesFired:  "Started. The next scheduled times stay as they are.",
		CalendarSaved:   "Calendar saved. Its schedules follow it from now on.",
		CalendarDeleted: "Calendar deleted.",
	}[f]
}

// ScheduleRow is a schedule with what a list says of it.
type ScheduleRow struct {
	models.Schedule
	Of models.Process
	// Last is its newest run, or nil.
	Last *models.Run
	// Costs reports whether a run can spend money.
	Costs bool
}

// Standing says whether it has a next run, or why not.
func (r ScheduleRow) Standing() models.ScheduleState { return r.State(r.Of.Paused) }

// Skipped counts the slots skipped since the last that ran.
func (r ScheduleRow) Skipped() int { return r.Missed + r.Overlapped }

// Limits words its limits and its rows, with times in its own zone.
func (r ScheduleRow) Limits() (limits []string) {
	zone, _ := timing.LoadZone(r.Timezone) // A zone that is unknown shows as the schedule's trouble.
	if r.MaxRuns != 0 {
		limits = append(limits, number(r.Runs)+" of "+count(r.MaxRuns, "run"))
	}
	if r.StartsAt != 0 {
		limits = append(limits, "From "+r.StartsAt.Time().In(cmp.Or(zone, time.UTC)).Format("2 Jan 2006, 15:04"))
	}
	if r.EndsAt != 0 {
		limits = append(limits, "Until "+r.EndsAt.Time().In(cmp.Or(zone, time.UTC)).Format("2 Jan 2006, 15:04"))
	}
	if r.RowCount != 0 {
		limits = append(limits, count(r.RowCount, "captured row"))
	}
	return limits
}

// ScheduleList is the Schedules page, and a process's tab.
type ScheduleList struct {
	Frame
	Titles Titles
	Filter models.ScheduleFilter
	Rows   []ScheduleRow
	Next   string
}

func (ScheduleList) template() string { return "schedule-list" }

// States are the states to filter by.
func (ScheduleList) States() []models.ScheduleState { return models.ScheduleStates() }

// Filtered reports whether the reader has narrowed the list.
func (l ScheduleList) Filtered() bool {
	f := l.Filter
	return f.Text != "" || f.State != "" || f.Calendar != "" || f.Process != "" && l.Process == nil
}

// MayChange reports whether to offer the switch, Edit and Delete.
func (l ScheduleList) MayChange(r ScheduleRow) bool { return schedules.MayChange(l.Actor, r.Schedule) }

// CanTick reports whether the reader can run any of the schedules by hand.
func (l ScheduleList) CanTick() bool {
	for _, row := range l.Rows {
		if !row.Costs {
			return l.CanOperate()
		}
	}
	return false
}

// CanAdd reports whether to offer a new schedule.
func (l ScheduleList) CanAdd() bool {
	return l.CanOperate() && (l.Process == nil || l.Process.Version > 0)
}

// NewPath is the form for a new schedule, of the process that the list is narrowed to.
func (l ScheduleList) NewPath() string {
	if l.Filter.Process == "" {
		return "/new-schedule"
	}
	return "/new-schedule?process=" + url.QueryEscape(l.Filter.Process)
}

// OneSchedule is a schedule with its settings and its next times.
type OneSchedule struct {
	ScheduleList
	Row   ScheduleRow
	Times ScheduleTimes
}

func (OneSchedule) template() string { return "schedule-one" }

// ConfirmRunSchedules says what running some schedules by hand does.
func ConfirmRunSchedules(f Frame, rows []ScheduleRow) Confirm {
	c := Confirm{Frame: f, Headline: "Run this schedule now?", Subject: rows[0].Of, Button: "Run now", Query: url.Values{}}
	if len(rows) > 1 {
		c.Headline, c.Subject = "Run "+count(len(rows), "schedule")+" now?", models.Process{Title: "Each starts one run"}
	}
	for _, r := range rows {
		c.Query.Add("schedule", r.ID.String())
		records := "fetches its records and takes them through its steps"
		if r.RowCount > 0 {
			records = "takes " + count(r.RowCount, "captured row") + " through its steps"
		}
		c.Effects = append(c.Effects, titleOf(r.Of)+" "+records+", as for “"+r.Description+"”.")
		if r.Last != nil && !r.Last.Status.Finished() {
			c.Warnings = append(c.Warnings, "The last run of “"+r.Description+"” ("+titleOf(r.Of)+") has not finished. This one runs beside it.")
		}
		if r.Of.Paused {
			c.Warnings = append(c.Warnings, titleOf(r.Of)+" is paused. A run by hand starts all the same.")
		}
	}
	c.Effects = append(c.Effects, "The next scheduled times stay as they are, and no limit on runs is used up.")
	return c
}

// ConfirmDeleteSchedule says what deleting a schedule does.
func ConfirmDeleteSchedule(f Frame, r ScheduleRow) Confirm {
	effects := []string{"“" + r.Description + "” starts no more runs. To keep it for later, switch it off instead."}
	if r.RowCount > 0 {
		effects = append(effects, "Its "+count(r.RowCount, "captured row")+" will be gone too.")
	}
	effects = append(effects, "A run under way finishes, and its runs stay in History.")
	return Confirm{Frame: f, Headline: "Delete this schedule?", Subject: r.Of, Effects: effects, Button: "Delete schedule", Grave: true}
}
