package models

import (
	"gorm.io/gorm/clause"

	"github.com/baton/baton/models/database"
	"github.com/baton/baton/models/status"
)

// LogEntry is something that happened in a run. Steps that went well have no
// entry: their results say it all.
type LogEntry struct {
	ID      ID
	At      Instant
	Level   status.Level
	Process string
	RunID   ID
	Step    string
	Key     string `gorm:"column:record_key"`
	Message string
}

func (e LogEntry) size() int { return len(e.Key) + len(e.Message) }

// NewLogEntry returns an entry about a run.
func NewLogEntry(run Run, at Instant, level status.Level, message string) LogEntry {
	return LogEntry{ID: NewID(), At: at, Level: level, Process: run.Process, RunID: run.ID, Message: Message(message)}
}

// LogFilter narrows the log; a zero field matches all.
type LogFilter struct {
	Process string
	RunID   ID
	Step    string
	Level   status.Level
	// Text keeps the entries whose message holds it, in any letter case.
	Text string
	// OldestFirst turns the order round.
	OldestFirst bool
}

// Log lists entries, newest first.
func (r Reader) Log(filter LogFilter, paging Paging) (Page[LogEntry], error) {
	query := matching(r.db, "process", filter.Process)
	query = matching(query, "run_id", filter.RunID)
	query = matching(query, "step", filter.Step)
	query = matching(query, "level", filter.Level)
	if filter.Text != "" {
		query = query.Where(database.Containing(r.db, "message", filter.Text))
	}
	return byAge(query, paging, filter.OldestFirst, func(e LogEntry) ID { return e.ID })
}

// AddLog stores entries.
func (tx *Tx) AddLog(entries ...LogEntry) error {
	if b := tx.buffer; b != nil {
		return keep(b, &b.log, entries...)
	}
	return insert(tx, entries, clause.OnConflict{DoNothing: true})
}
