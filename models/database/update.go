package database

import (
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// Update sets the same columns of several rows, found by id, each to values of its own.
type Update struct {
	Table   string
	Columns []string
	ids     []any
	rows    [][]any
}

// Add adds a row.
func (u *Update) Add(id []byte, values []any) {
	u.ids, u.rows = append(u.ids, id), append(u.rows, values)
}

// Send makes one round trip to MySQL. SQLite has none to save, and is quicker with one prepared statement for each row.
func (u *Update) Send(db *gorm.DB) error {
	if len(u.Columns) == 0 {
		return nil
	}
	if isMySQL(db) {
		return u.sendAtOnce(db)
	}
	statement := "UPDATE " + u.Table + " SET " + strings.Join(u.Columns, " = ?, ") + " = ? WHERE id = ?"
	for i, values := range u.rows {
		if err := Exec(db, statement, append(values, u.ids[i])); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) sendAtOnce(db *gorm.DB) error {
	sets := make([]string, len(u.Columns))
	var values []any
	for c, column := range u.Columns {
		first := u.rows[0][c]
		if !slices.ContainsFunc(u.rows, func(row []any) bool { return !reflect.DeepEqual(row[c], first) }) {
			sets[c], values = column+" = ?", append(values, first)
			continue
		}
		sets[c] = column + " = CASE id" + strings.Repeat(" WHEN ? THEN ?", len(u.rows)) + " END"
		for i, row := range u.rows {
			values = append(values, u.ids[i], row[c])
		}
	}
	return Exec(db, "UPDATE "+Using(db, u.Table, Primary)+" SET "+strings.Join(sets, ", ")+" WHERE id IN (?"+strings.Repeat(",?", len(u.ids)-1)+")", append(values, u.ids...))
}

// Exec sends a statement whose placeholders each stand for one value, without GORM going through them.
func Exec(db *gorm.DB, statement string, values []any) error {
	_, err := db.Statement.ConnPool.ExecContext(db.Statement.Context, statement, values...)
	if err != nil {
		return translate(err)
	}
	return nil
}
