package schedules

import (
	"context"
	"encoding/json"
	"regexp"

	"github.com/dustin/go-humanize/english"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/timing"
)

var calendarName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}$`)

// SaveCalendar adds or replaces a custom calendar. The schedules on it follow at once, and none runs now.
func (c *Schedules) SaveCalendar(ctx context.Context, actor accounts.Actor, name string, days timing.Custom) error {
	if err := actor.Require(accounts.Editor, "saving a calendar"); err != nil {
		return err
	}
	if !calendarName.MatchString(name) {
		return fault.Errorf(fault.Invalid, "a calendar's name is up to 64 lower-case letters, digits and -, such as head-office")
	}
	if _, err := timing.Country(name); err == nil {
		return fault.Errorf(fault.Conflict, "%q is a built-in calendar; choose another name, and make that one its base", name)
	}
	if _, err := timing.NewCalendar(name, days); err != nil {
		return err
	}
	stored, err := json.Marshal(days)
	if err != nil {
		return err
	}
	return c.store.Write(ctx, func(tx *models.Tx) error {
		if err := tx.SaveCalendar(models.Calendar{Name: name, Days: stored, SavedAt: tx.Now(), SavedBy: actor.Name}); err != nil {
			return err
		}
		if err := Rearm(tx, models.ScheduleFilter{Calendar: name}); err != nil {
			return err
		}
		broken, err := tx.AllSchedules(models.ScheduleFilter{Calendar: name, Troubled: true})
		if err == nil && len(broken) > 0 {
			err = fault.Errorf(fault.Invalid, "a schedule of %s (%s) could not use the calendar any more: %s", broken[0].Process, broken[0].Description, broken[0].Trouble)
		}
		return err
	})
}

// DeleteCalendar removes a custom calendar that no schedule uses.
func (c *Schedules) DeleteCalendar(ctx context.Context, actor accounts.Actor, name string) error {
	if err := actor.Require(accounts.Editor, "deleting a calendar"); err != nil {
		return err
	}
	return c.store.Write(ctx, func(tx *models.Tx) error {
		if _, err := tx.Calendar(name); err != nil {
			return err
		}
		users, err := tx.AllSchedules(models.ScheduleFilter{Calendar: name})
		if err != nil {
			return err
		}
		if len(users) > 0 {
			return fault.Errorf(fault.Conflict, "the calendar is in use by %s, such as that of %s", english.Plural(len(users), "schedule", ""), users[0].Process)
		}
		return tx.DeleteCalendar(name)
	})
}
