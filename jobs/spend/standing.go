package spend

import (
	"context"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/money"
)

// Standing is what has been spent, against the workspace's limit.
type Standing struct {
	models.SpendSettings
	Day   Day
	Today money.Amount
	// Booked is each process's spend on each of the days asked for, oldest first.
	Booked []models.Spend
}

// Read says where the workspace stands, with the last days up to today.
func Read(r models.Reader, now models.Instant, days int) (s Standing, err error) {
	if s.SpendSettings, err = r.SpendSettings(); err != nil {
		return s, err
	}
	if s.Day, err = DayAt(now, s.SpendSettings); err != nil {
		return s, err
	}
	today, _ := time.Parse(time.DateOnly, s.Day.Name) // DayAt wrote it so
	booked, err := r.SpendSince(today.AddDate(0, 0, 1-days).Format(time.DateOnly))
	for _, row := range booked {
		if row.Process != models.Workspace {
			s.Booked = append(s.Booked, row)
		} else if row.Day == s.Day.Name {
			s.Today = row.Amount
		}
	}
	return s, err
}

// Set replaces the workspace's limit, and its zone if one is given. It wakes no record, so raising a limit spends nothing.
func Set(ctx context.Context, store *models.Store, actor accounts.Actor, wanted models.SpendSettings) error {
	if err := actor.Require(accounts.Admin, "setting the spend limit"); err != nil {
		return err
	}
	if _, err := time.LoadLocation(wanted.Timezone); err != nil || wanted.Timezone == "Local" {
		return fault.Errorf(fault.Invalid, "%.100q is not a timezone; use a name such as Europe/Berlin or UTC", wanted.Timezone)
	}
	return store.Write(ctx, func(tx *models.Tx) error {
		old, err := tx.LockSpend()
		if err != nil {
			return err
		}
		if wanted.Timezone == "" {
			wanted.Timezone = old.Timezone
		}
		return tx.SaveSpendSettings(wanted)
	})
}
