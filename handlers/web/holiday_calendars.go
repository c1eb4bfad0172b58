package web

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/handlers/bodylimit"
	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/timing"
	"github.com/baton/baton/processes/timing/holidays"
	"github.com/baton/baton/views"
)

func (s *site) holidayCalendarRoutes() {
	s.page(accounts.Viewer, "/calendars", showHolidayCalendars)
	s.page(accounts.Viewer, "/calendars/:name", showHolidayCalendar)
	s.form(accounts.Editor, "/new-calendar", showNewCalendar, func(v *visit) error { return v.saveCalendar(nil) })
	s.form(accounts.Editor, "/calendars/:name/edit", withCustomCalendar(showCalendarForm), withCustomCalendar((*visit).saveCalendar))
	s.form(accounts.Editor, "/calendars/:name/delete", withCustomCalendar(confirmDeleteCalendar), withCustomCalendar(deleteCalendar))
}

func showHolidayCalendars(v *visit) error {
	all, err := schedules.Calendars(v.read)
	if err != nil {
		return err
	}
	page := views.HolidayCalendars{Frame: v.frame}
	for _, calendar := range all {
		if calendar.BuiltIn {
			page.BuiltIn = append(page.BuiltIn, calendar)
		} else {
			page.Custom = append(page.Custom, calendar)
		}
	}
	return v.show(page)
}

func showHolidayCalendar(v *visit) error {
	from, err := time.Parse(time.DateOnly, cmp.Or(v.field("from"), v.frame.Now.Time().In(v.frame.Zone).Format(time.DateOnly)))
	if err != nil {
		return fault.Errorf(fault.Invalid, "%.40q is not a date; give one such as 2027-01-31", v.field("from"))
	}
	shown, err := schedules.ShowCalendar(v.read, v.gin.Param("name"), from)
	if err != nil {
		return err
	}
	return v.show(views.HolidayCalendar{Frame: v.frame, Shown: shown, From: from})
}

func withCustomCalendar(handle func(*visit, *schedules.Shown) error) handler {
	return func(v *visit) error {
		shown, err := schedules.ShowCalendar(v.read, v.gin.Param("name"), v.frame.Now.Time())
		if err != nil {
			return err
		}
		if shown.BuiltIn {
			return fault.Errorf(fault.Conflict, "%s is built in and cannot be changed; add a calendar that starts from it", shown.Title)
		}
		return handle(v, &shown)
	}
}

func confirmDeleteCalendar(v *visit, stored *schedules.Shown) error {
	if stored.Schedules > 0 {
		return fault.Errorf(fault.Conflict, "%s is in use; give its schedules another calendar first", stored.Name)
	}
	return v.show(views.ConfirmDeleteCalendar(v.frame, *stored))
}

func deleteCalendar(v *visit, stored *schedules.Shown) error {
	if err := v.Schedules.DeleteCalendar(v.ctx, v.frame.Actor, stored.Name); err != nil {
		return err
	}
	return v.redirect("/calendars", views.CalendarDeleted)
}

func showNewCalendar(v *visit) error {
	v.input = calendarFields(timing.Custom{Base: v.field("base"), Weekend: new(timing.Calendar).Weekend()})
	return v.drawCalendarForm(views.HolidayCalendarForm{}, nil)
}

func showCalendarForm(v *visit, stored *schedules.Shown) error {
	v.input = calendarFields(stored.Days)
	return v.drawCalendarForm(views.HolidayCalendarForm{Stored: stored}, nil)
}

func calendarFields(days timing.Custom) url.Values {
	fields := url.Values{
		"weekend": numberTexts(days.Weekend), "holidays": {strings.Join(days.Holidays, "\n")}, "working_days": {strings.Join(days.WorkingDays, "\n")},
	}
	if base, err := timing.Country(days.Base); err == nil {
		fields.Set("base", base.Name())
	}
	return fields
}

func (v *visit) drawCalendarForm(page views.HolidayCalendarForm, refusal error) (err error) {
	page.Frame, page.Values = v.frame, v.input
	if page.Calendars, err = schedules.Calendars(v.read); err != nil {
		return err
	}
	if page.Titles, err = v.titles(); err != nil {
		return err
	}
	if refusal != nil {
		page.Error = auth.MessageOf(refusal)
		return v.refuse(refusal, page)
	}
	return v.show(page)
}

// saveCalendar first shows which schedules will move, if any will. The field "seen" says for which days that has been shown.
func (v *visit) saveCalendar(stored *schedules.Shown) error {
	if err := v.gin.Request.ParseMultipartForm(bodylimit.Default); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return fault.Errorf(fault.Invalid, "the form cannot be read: %w", err)
	}
	page, name, save := views.HolidayCalendarForm{Stored: stored}, v.field("name"), v.Schedules.AddCalendar
	days, err := v.typedDays()
	if stored != nil && err == nil {
		name, save = stored.Name, v.Schedules.SaveCalendar
		page.Moves, err = schedules.Moves(v.read, name, days, v.frame.Now)
	}
	if seen := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", days))); len(page.Moves) > 0 && v.field("seen") != seen {
		v.input.Set("seen", seen)
		return v.drawCalendarForm(page, nil)
	}
	if err == nil {
		err = save(v.ctx, v.frame.Actor, name, days)
	}
	if err != nil {
		return v.drawCalendarForm(page, err)
	}
	return v.redirect("/calendars/"+name, views.CalendarSaved)
}

func (v *visit) typedDays() (timing.Custom, error) {
	days := timing.Custom{Base: v.field("base"), Weekend: []time.Weekday{}}
	var weekend []int
	err := cmp.Or(v.picked("weekend", &weekend), v.addUploadedDates(),
		v.typedDates("holidays", "holidays", &days.Holidays), v.typedDates("working_days", "extra working days", &days.WorkingDays))
	for _, day := range weekend {
		days.Weekend = append(days.Weekend, time.Weekday(day))
	}
	return days, err
}

// addUploadedDates puts a file's dates below the typed ones, so that they stay if the form is shown again.
func (v *visit) addUploadedDates() error {
	file, header, err := v.gin.Request.FormFile("file")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	dates, err := holidays.ReadFile(v.ctx, header.Filename, file, v.frame.Now.Time())
	if err == nil {
		v.input.Set("holidays", strings.TrimSpace(strings.TrimSpace(v.text("holidays"))+"\n"+dates.String()))
	}
	return err
}

func (v *visit) typedDates(name, label string, into *[]string) error {
	dates, err := holidays.ParseDates(v.text(name))
	if err != nil {
		return fault.Errorf(fault.Invalid, "in the %s, %w", label, err)
	}
	*into = schedules.LinesOf(dates)
	return nil
}
