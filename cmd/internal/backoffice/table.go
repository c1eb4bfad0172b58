package backoffice

import (
	"maps"
	"slices"
	"sync"
)

// pageSize is small, so that the recipes' lists take several pages.
const pageSize = 10

// Table holds one system's rows by id. It is safe for concurrent use, and the zero value is empty.
type Table[T any] struct {
	mu   sync.Mutex
	rows map[string]T
}

// Edit changes a row, which starts as the zero value if it is new.
func (t *Table[T]) Edit(id string, change func(*T)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.rows == nil {
		t.rows = map[string]T{}
	}
	row := t.rows[id]
	change(&row)
	t.rows[id] = row
}

// Put adds or replaces a row.
func (t *Table[T]) Put(id string, row T) { t.Edit(id, func(old *T) { *old = row }) }

// Get returns a row, if there is one.
func (t *Table[T]) Get(id string) (row T, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	row, found = t.rows[id]
	return row, found
}

// Delete removes a row, and reports whether there was one.
func (t *Table[T]) Delete(id string) (found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, found = t.rows[id]
	delete(t.rows, id)
	return found
}

// All returns a copy of the rows.
func (t *Table[T]) All() map[string]T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.rows)
}

// page lists the wanted rows that follow an id. If more follow, next is the page's last id.
func (t *Table[T]) page(after string, wanted func(T) bool) (rows []T, next string) {
	all, last := t.All(), ""
	rows = []T{}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if id <= after || !wanted(all[id]) {
			continue
		}
		if len(rows) == pageSize {
			return rows, last
		}
		rows, last = append(rows, all[id]), id
	}
	return rows, ""
}
