package models

import (
	"gorm.io/gorm/clause"
)

// Calendar is a custom holiday calendar.
type Calendar struct {
	Name string `gorm:"primaryKey"`
	// Days is JSON that package timing reads.
	Days    []byte
	SavedAt Instant
	SavedBy string
}

// Calendar finds a custom calendar by name.
func (r Reader) Calendar(name string) (Calendar, error) {
	return one[Calendar](r.db.Where("name = ?", name), "calendar", name)
}

// Calendars lists the custom calendars by name.
func (r Reader) Calendars() ([]Calendar, error) { return all[Calendar](r.db.Order("name")) }

// SaveCalendar adds or replaces a calendar.
func (tx *Tx) SaveCalendar(c Calendar) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&c).Error
}

// DeleteCalendar removes a calendar.
func (tx *Tx) DeleteCalendar(name string) error { return tx.db.Delete(&Calendar{Name: name}).Error }
