package views

import (
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/timing"
	"github.com/baton/baton/processes/timing/holidays"
)

// HolidayCalendars lists the calendars.
type HolidayCalendars struct {
	Frame
	Custom, BuiltIn []schedules.Listed
}

func (HolidayCalendars) template() string { return "holiday-calendars" }

// HolidayCalendar shows a calendar's coming holidays.
type HolidayCalendar struct {
	Frame
	schedules.Shown
	// From is the first day of the year that is shown.
	From time.Time
}

func (HolidayCalendar) template() string { return "holiday-calendar" }

// Weekend words the days of the week that are not worked.
func (c HolidayCalendar) Weekend() string {
	var names []string
	for _, day := range c.Days.Weekend {
		names = append(names, day.String())
	}
	if len(names) == 0 {
		return "None"
	}
	if c.Days.Weekend[0] == time.Sunday {
		names = append(names[1:], names[0])
	}
	return english.WordSeries(names, "and")
}

// Base is the title of the calendar that it starts from.
func (c HolidayCalendar) Base() string {
	if base, err := timing.Country(c.Days.Base); err == nil {
		return base.Title()
	}
	return ""
}

// Until is the last day that is shown.
func (c HolidayCalendar) Until() time.Time { return c.From.AddDate(1, 0, -1) }

// Shifted is the page's address for an earlier or a later year.
func (c HolidayCalendar) Shifted(years int) string {
	return c.With("from", c.From.AddDate(years, 0, 0).Format(time.DateOnly))
}

// HolidayCalendarForm adds a custom calendar, or changes one.
type HolidayCalendarForm struct {
	Frame
	Fields
	// Stored is the calendar that is being changed, or nil.
	Stored    *schedules.Shown
	Calendars []schedules.Listed
	// Moves are what saving the form as it stands would do.
	Moves  []schedules.Move
	Titles Titles
	Error  string
}

func (HolidayCalendarForm) template() string { return "holiday-calendar-form" }

// MaxUpload is the size of the largest file.
func (HolidayCalendarForm) MaxUpload() int { return holidays.MaxBytes }

// MoveYears is how far ahead moves are looked for.
func (HolidayCalendarForm) MoveYears() int { return schedules.MoveYears }

// FirstMoves are those that the page has room for.
func (f HolidayCalendarForm) FirstMoves() []schedules.Move { return f.Moves[:min(len(f.Moves), 20)] }

// Says words a move, in its schedule's zone.
func (HolidayCalendarForm) Says(m schedules.Move) string {
	word := func(at models.Instant) string { return at.Time().In(m.Zone).Format("Mon 2 Jan 2006, 15:04") }
	local := func(at models.Instant) string { return at.Time().In(m.Zone).Format("2006-01") }
	switch {
	case m.WorkdayDay != 0 && local(m.From) == local(m.To):
		return "Moves from " + word(m.From) + " to " + word(m.To)
	case m.From == 0 || m.To != 0 && m.To < m.From:
		return "Also runs on " + word(m.To)
	default:
		return "No longer runs on " + word(m.From)
	}
}

// ConfirmDeleteCalendar says what deleting a calendar does.
func ConfirmDeleteCalendar(f Frame, c schedules.Shown) Confirm {
	dates := count(len(c.Days.Holidays)+len(c.Days.WorkingDays), "date")
	return Confirm{
		Frame: f, Headline: "Delete this calendar?", Subject: models.Process{Name: c.Name}, Button: "Delete calendar", Grave: true,
		Effects: []string{"The calendar and its " + dates + " are deleted for good.", "No schedule uses it."},
	}
}
