package web

import (
	"context"
	"slices"
	"strings"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/views"
)

func (s *site) scheduleRoutes() {
	s.holidayCalendarRoutes()
	s.page(accounts.Viewer, "/schedules", showScheduleList)
	s.page(accounts.Viewer, "/processes/:name/schedules", inProcess(showScheduleList))
	s.page(accounts.Viewer, "/schedules/:id", withSchedule(showOneSchedule))
	s.form(accounts.Operator, "/new-schedule", newSchedule, newSchedule)
	s.page(accounts.Operator, "/schedules/preview", previewSchedule)
	s.form(accounts.Operator, "/schedules/run", confirmRunSchedules, runSchedules)
	s.form(accounts.Operator, "/schedules/:id/edit", withOwnSchedule(editSchedule), withOwnSchedule(editSchedule))
	s.form(accounts.Operator, "/schedules/:id/delete", withOwnSchedule(confirmDeleteSchedule), withOwnSchedule(deleteSchedule))
	s.form(accounts.Operator, "/schedules/:id/on", withSchedule(showOneSchedule), onID("schedule", s.switchSchedule(true), views.ScheduleOn))
	s.form(accounts.Operator, "/schedules/:id/off", withSchedule(showOneSchedule), onID("schedule", s.switchSchedule(false), views.ScheduleOff))
}

// withSchedule hands a page the schedule in its address.
func withSchedule(handle func(*visit, views.ScheduleRow) error) handler {
	return func(v *visit) error {
		id, err := v.id("schedule")
		if err != nil {
			return err
		}
		schedule, err := v.read.Schedule(id)
		if err != nil {
			return err
		}
		rows, err := v.scheduleRows(schedule)
		if err != nil {
			return err
		}
		return handle(v, rows[0])
	}
}

func withOwnSchedule(handle func(*visit, views.ScheduleRow) error) handler {
	return withSchedule(func(v *visit, row views.ScheduleRow) error {
		if err := schedules.RequireOwner(v.frame.Actor, row.Schedule); err != nil {
			return err
		}
		return handle(v, row)
	})
}

func (v *visit) scheduleRows(list ...models.Schedule) (rows []views.ScheduleRow, _ error) {
	var last []models.ID
	for _, s := range list {
		last = append(last, s.LastRunID)
	}
	runs, err := v.read.RunsByID(last)
	if err != nil {
		return nil, err
	}
	var row views.ScheduleRow
	for _, s := range list {
		// A list has each process's schedules together.
		if row.Schedule, row.Last = s, nil; s.Process != row.Of.Name {
			if row.Of, err = v.read.Process(s.Process); err != nil {
				return nil, err
			}
			if row.Costs, err = v.Catalog.Costs(v.ctx, s.Process); err != nil {
				return nil, err
			}
		}
		if run, found := runs[s.LastRunID]; found {
			row.Last = &run
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func showScheduleList(v *visit) error {
	page := views.ScheduleList{Frame: v.frame, Filter: models.ScheduleFilter{
		Process: v.processName(), Calendar: v.field("calendar"), State: models.ScheduleState(v.field("state")), Text: v.field("q"),
	}}
	if state := page.Filter.State; state != "" && !slices.Contains(page.States(), state) {
		return fault.Errorf(fault.Invalid, "%.40q is not a state of a schedule", state)
	}
	list, err := v.read.Schedules(page.Filter, v.paging("cursor"))
	if err != nil {
		return err
	}
	if page.Rows, err = v.scheduleRows(list.Items...); err != nil {
		return err
	}
	if page.Next = list.Next; v.frame.Process == nil {
		if page.Titles, err = v.titles(); err != nil {
			return err
		}
	}
	return v.show(page)
}

func showOneSchedule(v *visit, row views.ScheduleRow) error {
	page := views.OneSchedule{ScheduleList: views.ScheduleList{Frame: v.frame, Rows: []views.ScheduleRow{row}}, Row: row}
	if row.NextRunAt != 0 {
		// From its armed slot, which lies further ahead if a job was cancelled.
		page.Times = v.scheduleTimes(row.ScheduleSettings, row.Runs, row.NextRunAt-1)
	}
	return v.show(page)
}

func (s *site) switchSchedule(on bool) func(context.Context, accounts.Actor, models.ID) (models.Schedule, error) {
	return func(ctx context.Context, actor accounts.Actor, id models.ID) (models.Schedule, error) {
		return s.Schedules.Update(ctx, actor, id, func(settings *models.ScheduleSettings) error {
			settings.Active = on
			return nil
		})
	}
}

func confirmDeleteSchedule(v *visit, row views.ScheduleRow) error {
	return v.show(views.ConfirmDeleteSchedule(v.frame, row))
}

func deleteSchedule(v *visit, row views.ScheduleRow) error {
	if _, err := v.Schedules.Delete(v.ctx, v.frame.Actor, row.ID); err != nil {
		return err
	}
	if strings.HasPrefix(v.frame.Back, "/schedules/") {
		return v.redirect("/schedules", views.ScheduleDeleted)
	}
	return v.redirect(v.frame.Back, views.ScheduleDeleted)
}

func (v *visit) selectedSchedules() (ids []models.ID, _ error) {
	for _, text := range v.input["schedule"] {
		id, err := models.ParseID("schedule", text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func confirmRunSchedules(v *visit) error {
	ids, err := v.selectedSchedules()
	if err != nil {
		return err
	}
	selected, err := v.Schedules.Selected(v.ctx, v.frame.Actor, ids, false)
	if err != nil {
		return err
	}
	rows, err := v.scheduleRows(selected...)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmRunSchedules(v.frame, rows))
}

func runSchedules(v *visit) error {
	ids, err := v.selectedSchedules()
	if err != nil {
		return err
	}
	if _, err := v.Schedules.RunSelected(v.ctx, v.frame.Actor, ids, false); err != nil {
		return err
	}
	return v.redirect(v.frame.Back, views.SchedulesFired)
}
