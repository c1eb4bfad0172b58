package models

import (
	"strings"

	"gorm.io/gorm"
)

// Rule says when a schedule fires. It has a Cron, or else a WorkdayTime.
type Rule struct {
	Cron string
	// WorkdayDay counts from the month's end when negative, and is 0 for every working day.
	WorkdayDay         int
	WorkdayTime        string
	Calendar, Timezone string
}

// ScheduleSettings are what a person sets of a schedule.
type ScheduleSettings struct {
	Rule
	Active, SkipOverlap bool
	GraceSeconds        int
	// StartsAt, EndsAt and MaxRuns are 0 for no limit. A slot exactly at either time fires.
	StartsAt, EndsAt Instant
	MaxRuns          int
	// Rows is a JSON list that replaces the source's records, or nil. Lists of schedules leave it out.
	Rows []byte `gorm:"column:given_rows"`
}

// Schedule is a calendar rule that starts runs. Its next slot is a job.
type Schedule struct {
	ID      ID
	Process string
	ScheduleSettings
	// RuleKey is the same for two spellings of one rule.
	RuleKey     []byte
	Description string
	RowCount    int
	// OwnerID is zero for a schedule made with the admin token.
	OwnerID   ID
	OwnerName string
	// Runs counts the slots that have run.
	Runs int
	// NextJobID and NextRunAt are zero while no slot is armed.
	NextJobID ID
	NextRunAt Instant
	// LastRunID is its newest run, and SlotRunID the newest that was not started by hand.
	LastRunID, SlotRunID ID
	// SkipRunID is the entry in History for the slots Missed and Overlapped since the last that ran.
	SkipRunID          ID
	Missed, Overlapped int
	// Trouble says why its rule cannot be used any more, as after a change to its calendar.
	Trouble string
}

// ScheduleState is why a schedule has a next slot, or none.
type ScheduleState string

// The states.
const (
	ScheduleArmed    ScheduleState = "active"
	ScheduleOff      ScheduleState = "off"
	SchedulePaused   ScheduleState = "paused"
	ScheduleEnded    ScheduleState = "ended"
	ScheduleTroubled ScheduleState = "trouble"
)

// ScheduleStates lists them.
func ScheduleStates() []ScheduleState {
	return []ScheduleState{ScheduleArmed, ScheduleOff, SchedulePaused, ScheduleEnded, ScheduleTroubled}
}

// State needs to know whether the schedule's process is paused.
func (s Schedule) State(paused bool) ScheduleState {
	switch {
	case !s.Active:
		return ScheduleOff
	case s.Trouble != "":
		return ScheduleTroubled
	case s.NextRunAt != 0:
		return ScheduleArmed
	case paused:
		return SchedulePaused
	default:
		return ScheduleEnded
	}
}

// stateSQL is Schedule.State.
const stateSQL = `CASE WHEN NOT active THEN 'off' WHEN trouble <> '' THEN 'trouble' WHEN next_run_at > 0 THEN 'active'
	WHEN process IN (SELECT name FROM processes WHERE paused) THEN 'paused' ELSE 'ended' END`

// ScheduleFilter narrows a list of schedules; a zero field matches all.
type ScheduleFilter struct {
	Process, Calendar string
	// Armed keeps those that have a next slot; Troubled, those that are active but cannot fire.
	Armed, Troubled bool
	State           ScheduleState
	// Text is part of the description, the timezone or the owner, in any letter case.
	Text string
}

func (f ScheduleFilter) apply(db *gorm.DB) *gorm.DB {
	query := matching(matching(db.Omit("given_rows"), "process", f.Process), "calendar", f.Calendar)
	if f.Armed {
		query = query.Where("next_run_at > 0")
	}
	if f.Troubled {
		query = query.Where("active AND trouble <> ''")
	}
	if f.Text != "" {
		text := strings.ToLower(f.Text)
		query = query.Where("INSTR(LOWER(description), ?) > 0 OR INSTR(LOWER(timezone), ?) > 0 OR INSTR(LOWER(owner_name), ?) > 0", text, text, text)
	}
	return matching(query, stateSQL, string(f.State))
}

func schedule(query *gorm.DB, id ID) (Schedule, error) {
	return one[Schedule](query.Where("id = ?", id), "schedule", id.String())
}

// Schedule finds a schedule by id.
func (r Reader) Schedule(id ID) (Schedule, error) { return schedule(r.db, id) }

// Schedules lists schedules by process, and each process's oldest first.
func (r Reader) Schedules(filter ScheduleFilter, paging Paging) (Page[Schedule], error) {
	type key struct {
		Process string
		ID      ID
	}
	return paged(filter.apply(r.db).Order("process, id"), paging, func(s Schedule) key { return key{s.Process, s.ID} },
		func(q *gorm.DB, last key) *gorm.DB { return q.Where("(process, id) > (?, ?)", last.Process, last.ID) })
}

// AllSchedules lists schedules in one piece, oldest first.
func (r Reader) AllSchedules(filter ScheduleFilter) ([]Schedule, error) {
	return all[Schedule](filter.apply(r.db).Order("id"))
}

// LockSchedule reads a schedule in order to change it. That comes after its process's lock, and before its job's.
func (tx *Tx) LockSchedule(id ID) (Schedule, error) { return schedule(tx.forUpdate(), id) }

// AddSchedule stores a new schedule.
func (tx *Tx) AddSchedule(s Schedule) error { return tx.db.Create(&s).Error }

// SaveSchedule writes a locked schedule back.
func (tx *Tx) SaveSchedule(s Schedule) error { return tx.db.Select("*").Omit("id").Updates(&s).Error }

// DeleteSchedule removes a schedule. Its runs stay.
func (tx *Tx) DeleteSchedule(id ID) error { return tx.db.Delete(&Schedule{ID: id}).Error }

// DeleteJob removes a job that nothing refers to.
func (tx *Tx) DeleteJob(id ID) error { return tx.db.Delete(&Job{ID: id}).Error }

// KeyTaken reports whether a job other than one has a unique key.
func (r Reader) KeyTaken(key []byte, other ID) (bool, error) {
	found, err := all[Job](r.db.Select("id").Where("unique_key = ?", key))
	return len(found) > 0 && found[0].ID != other, err
}
