package models

import "gorm.io/gorm/clause"

type setting struct {
	Name  string `gorm:"primaryKey"`
	Value []byte
}

// SettleSetting stores a value under a name that has none, and returns the value that stands.
func (tx *Tx) SettleSetting(name string, value []byte) ([]byte, error) {
	if err := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&setting{name, value}).Error; err != nil {
		return nil, err
	}
	found, err := one[setting](tx.db.Where("name = ?", name), "setting", name)
	return found.Value, err
}
