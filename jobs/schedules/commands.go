package schedules

import (
	"cmp"
	"context"
	"crypto/sha256"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/sources"
)

const (
	// MaxRows is the most rows that a schedule captures.
	MaxRows = 100
	// maxGrace is a week.
	maxGrace = 7 * 24 * 60 * 60
	maxRuns  = 1_000_000_000
)

// Schedules holds the commands on schedules and calendars.
type Schedules struct {
	store   *models.Store
	catalog *catalog.Catalog
}

// New returns the commands on a store.
func New(store *models.Store, catalog *catalog.Catalog) *Schedules { return &Schedules{store, catalog} }

// Defaults are the settings of a new schedule, bar its rule.
func Defaults() models.ScheduleSettings {
	return models.ScheduleSettings{Rule: models.Rule{Timezone: "UTC"}, Active: true, SkipOverlap: true, GraceSeconds: 60}
}

// MayChange reports whether an actor may edit or delete a schedule.
func MayChange(actor accounts.Actor, s models.Schedule) bool {
	return actor.Can(accounts.Admin) || actor.Can(accounts.Operator) && !s.OwnerID.IsZero() && s.OwnerID == actor.UserID
}

// Create adds a schedule to a process, and arms its next slot. It never runs now.
func (c *Schedules) Create(ctx context.Context, actor accounts.Actor, process string, settings models.ScheduleSettings) (models.Schedule, error) {
	if err := actor.Require(accounts.Operator, "adding a schedule"); err != nil {
		return models.Schedule{}, err
	}
	return models.Change(ctx, c.store, func(tx *models.Tx) (_ models.Schedule, err error) {
		l := &locked{tx: tx, Schedule: models.Schedule{ID: models.NewID(), Process: process, OwnerID: actor.UserID, OwnerName: actor.Name}}
		if l.process, err = tx.HoldProcess(process); err != nil {
			return l.Schedule, err
		}
		if err := l.set(settings); err != nil {
			return l.Schedule, err
		}
		if l.process.Version == 0 {
			return l.Schedule, fault.Errorf(fault.Conflict, "%s has not been published; publish it first", process)
		}
		if err = tx.AddSchedule(l.Schedule); err == nil {
			err = l.rearm()
		}
		return l.Schedule, l.wordConflict(err)
	})
}

// Update changes a schedule's settings as edit says, and arms its next slot. It never runs now.
func (c *Schedules) Update(ctx context.Context, actor accounts.Actor, id models.ID, edit func(*models.ScheduleSettings) error) (models.Schedule, error) {
	return c.change(ctx, actor, id, func(l *locked) error {
		settings := l.ScheduleSettings
		if err := edit(&settings); err != nil {
			return err
		}
		// A schedule whose rule has gone bad can still be switched off.
		if l.rule == nil && !settings.Active && settings.Rule == l.Rule {
			l.Active = false
		} else if err := l.set(settings); err != nil {
			return err
		}
		return l.wordConflict(l.rearm())
	})
}

// Delete removes a schedule and its next slot. A run under way finishes.
func (c *Schedules) Delete(ctx context.Context, actor accounts.Actor, id models.ID) (models.Schedule, error) {
	return c.change(ctx, actor, id, func(l *locked) error {
		l.Active = false
		if err := l.rearm(); err != nil {
			return err
		}
		return l.tx.DeleteSchedule(id)
	})
}

func (c *Schedules) change(ctx context.Context, actor accounts.Actor, id models.ID, change func(*locked) error) (models.Schedule, error) {
	return models.Change(ctx, c.store, func(tx *models.Tx) (models.Schedule, error) {
		s, err := tx.Schedule(id)
		if err != nil {
			return s, err
		}
		if !MayChange(actor, s) {
			return s, fault.Errorf(fault.Forbidden, "only %s, who owns this schedule, and admins can change it", s.OwnerName)
		}
		l, err := lock(tx, s.Process, id)
		if err != nil {
			return s, err
		}
		err = change(l)
		return l.Schedule, err
	})
}

// RunNow fires a schedule by hand, and leaves its next slot alone. If that can spend money, the cost must be confirmed.
func (c *Schedules) RunNow(ctx context.Context, actor accounts.Actor, id models.ID, confirmCost bool) (models.Job, error) {
	if err := actor.Require(accounts.Operator, "running a schedule"); err != nil {
		return models.Job{}, err
	}
	s, err := c.store.Read(ctx).Schedule(id)
	if err != nil {
		return models.Job{}, err
	}
	costs, err := c.catalog.Costs(ctx, s.Process)
	if err != nil {
		return models.Job{}, err
	}
	if costs && !confirmCost {
		return models.Job{}, fault.Errorf(fault.Invalid,
			"%s, or a process that it runs, has steps with a cost; run it from the Builder, where the cost is in view, or send confirm_cost: true", s.Process)
	}
	return models.Change(ctx, c.store, func(tx *models.Tx) (models.Job, error) {
		job := (&locked{Schedule: s}).newJob(tx.Now())
		job.ScheduledBy, job.Rows = actor.Name, s.Rows
		return job, tx.AddJob(job)
	})
}

// set checks settings, and makes them the schedule's.
func (l *locked) set(s models.ScheduleSettings) (err error) {
	s.Timezone = cmp.Or(s.Timezone, "UTC")
	if l.rule, err = NewRules(l.tx.Reader).Compile(s.Rule); err != nil {
		return err
	}
	timed := s.Rule != l.Rule || s.StartsAt != l.StartsAt || s.EndsAt != l.EndsAt
	switch {
	case s.GraceSeconds < 1 || s.GraceSeconds > maxGrace:
		return fault.Errorf(fault.Invalid, "grace_seconds must be from 1 to %d, which is a week", maxGrace)
	case s.MaxRuns < 0 || s.MaxRuns > maxRuns:
		return fault.Errorf(fault.Invalid, "max_runs must be from 1 to %d, or left out for no limit", maxRuns)
	case s.EndsAt != 0 && s.EndsAt < s.StartsAt:
		return fault.Errorf(fault.Invalid, "the end, %s, is before the start, %s", s.EndsAt, s.StartsAt)
	case timed && s.Active && SlotAfter(l.rule, s, l.tx.Now()) == 0:
		return fault.Errorf(fault.Invalid, "the schedule would never fire: its rule has no slot from now, or its start, to its end")
	}
	if l.RowCount, err = sources.CountRows(s.Rows, MaxRows); err != nil {
		return fault.Errorf(fault.Invalid, "rows: %w", err)
	}
	if l.RowCount == 0 {
		s.Rows = nil
	}
	key := sha256.Sum256([]byte(l.rule.Canonical()))
	l.ScheduleSettings, l.RuleKey, l.Description, l.Trouble = s, key[:], l.rule.Describe(), ""
	return nil
}

func (l *locked) wordConflict(err error) error {
	if fault.CodeOf(err) == fault.Conflict {
		return fault.Errorf(fault.Conflict, "%s has a schedule with this rule and timezone already: %s", l.Process, l.Description)
	}
	return err
}
