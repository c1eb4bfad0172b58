package database

import (
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Primary names a table's primary key to Using.
const Primary = "PRIMARY"

func isMySQL(db *gorm.DB) bool { return db.Name() == "mysql" }

// Using names a table with the index that a statement must use. MySQL judges by
// statistics, which are wrong just after a run has added many rows, and would
// then read the whole run for each statement. SQLite judges by the indexes alone.
func Using(db *gorm.DB, table, index string) string {
	if isMySQL(db) {
		return table + " FORCE INDEX (" + index + ")"
	}
	return table
}

// Containing is the condition that a text column holds some text, in any letter case.
func Containing(db *gorm.DB, column, text string) clause.Expr {
	text = strings.ToValidUTF8(text, "")
	if isMySQL(db) {
		return gorm.Expr("INSTR(LOWER("+column+"), LOWER(?)) > 0", text)
	}
	// SQLite's LOWER and LIKE know only ASCII.
	var pattern strings.Builder
	for _, r := range text {
		if r == ']' || r == '^' {
			pattern.WriteRune(r)
		} else {
			pattern.WriteString("[" + string(unicode.ToLower(r)) + string(unicode.ToUpper(r)) + "]")
		}
	}
	return gorm.Expr(column+" GLOB ?", "*"+pattern.String()+"*")
}
