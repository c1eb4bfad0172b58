package models

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/baton/baton/models/database"
)

// row is a run or a job.
type row[T any] interface {
	id() ID
	// clone shares nothing that a caller may change in place.
	clone() T
}

// lockedRows are the rows of one table that a shared transaction has locked. Only the columns that change are written.
type lockedRows[T row[T]] struct {
	stored, changed map[ID]T
}

func (l *lockedRows[T]) lock(tx *Tx, ids []ID, columns func(*gorm.DB) *gorm.DB) error {
	l.stored, l.changed = map[ID]T{}, map[ID]T{}
	slices.SortFunc(ids, func(a, b ID) int { return bytes.Compare(a[:], b[:]) })
	for len(ids) > 0 {
		n := tx.store.db.Batch(len(ids))
		rows, err := all[T](columns(tx.forUpdate()).Where("id IN ?", ids[:n]))
		if err != nil {
			return err
		}
		for _, row := range rows {
			l.stored[row.id()] = row
		}
		ids = ids[n:]
	}
	return nil
}

func (l *lockedRows[T]) get(id ID) (T, bool) {
	row, ok := l.changed[id]
	if !ok {
		row, ok = l.stored[id]
	}
	return row.clone(), ok
}

// put reports whether the row is one of those locked, and so buffered.
func (l *lockedRows[T]) put(b *buffer, row T) bool {
	_, ok := l.stored[row.id()]
	if ok {
		l.changed[row.id()], b.writes = row.clone(), b.writes+1
	}
	return ok
}

func (l *lockedRows[T]) flush(tx *Tx) error {
	if len(l.changed) == 0 {
		return nil
	}
	statement := gorm.Statement{DB: tx.db}
	if err := statement.Parse(new(T)); err != nil {
		return err
	}
	alike := map[string]*database.Update{}
	for id, row := range l.changed {
		columns, values := difference(statement.Schema, l.stored[id], row)
		key := strings.Join(columns, ",")
		if alike[key] == nil {
			alike[key] = &database.Update{Table: statement.Schema.Table, Columns: columns}
		}
		alike[key].Add(id[:], values)
		l.stored[id] = row
	}
	clear(l.changed)
	for _, update := range alike {
		if err := update.Send(tx.db); err != nil {
			return err
		}
	}
	return nil
}

func difference[T any](table *schema.Schema, old, changed T) (columns []string, values []any) {
	before, after := reflect.ValueOf(&old), reflect.ValueOf(&changed)
	for _, name := range table.DBNames {
		field := table.FieldsByDBName[name]
		was, is := field.ReflectValueOf(context.Background(), before), field.ReflectValueOf(context.Background(), after)
		if is.Comparable() && !is.Equal(was) || !is.Comparable() && !reflect.DeepEqual(was.Interface(), is.Interface()) {
			columns, values = append(columns, name), append(values, is.Interface())
		}
	}
	return columns, values
}
