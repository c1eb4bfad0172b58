package database

import "gorm.io/gorm"

// Through is Using for a statement that two indexes fit equally well, where SQLite must be told too.
func Through(db *gorm.DB, table, index string) string {
	if isMySQL(db) || index == Primary {
		return Using(db, table, index)
	}
	return table + " INDEXED BY " + index
}
