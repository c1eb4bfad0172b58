package models

import (
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/models/database"
	"github.com/baton/baton/models/status"
)

// Due is as much of a job as places it in time.
type Due struct {
	Process             string
	CycleID, ScheduleID ID
	RunAt               Instant
}

func (r Reader) due(condition string, args ...any) ([]Due, error) {
	return all[Due](r.db.Table("jobs").Select("process, cycle_id, schedule_id, run_at").
		Where("kind = ? AND held = ?", status.RunProcess, false).Where(condition, args...).Order("run_at"))
}

// OneOffJobs lists the jobs that will start a run after a time, and belong to no cycle or schedule, soonest first.
func (r Reader) OneOffJobs(after Instant) ([]Due, error) {
	return r.due("status = ? AND run_at > ? AND cycle_id IS NULL AND schedule_id IS NULL", status.JobScheduled, after)
}

// CycleJobs lists the unfinished jobs that start the runs of cycles, bar those that are held.
func (r Reader) CycleJobs() ([]Due, error) {
	return r.due("status IN ? AND cycle_id IS NOT NULL", []status.Job{status.JobScheduled, status.JobRunning})
}

// CancelledSlots lists the slots after a time that have been left out, soonest first.
func (r Reader) CancelledSlots(after Instant) ([]Due, error) {
	return r.due("status = ? AND run_at > ? AND schedule_id IS NOT NULL AND unique_key IS NOT NULL", status.JobCancelled, after)
}

// CycleRuns lists the unfinished runs of cycles, without their tallies.
func (r Reader) CycleRuns() ([]Run, error) {
	return all[Run](r.db.Select("process, cycle_id, status, started_at, wake_at").Where("status IN ? AND cycle_id IS NOT NULL", status.Unfinished()))
}

// Timing is how long a run took, and how it ended.
type Timing struct {
	Status status.Run
	Took   time.Duration
}

// timingsAtOnce keeps a statement well below SQLite's limit of 500 parts.
const timingsAtOnce = 100

// Timings returns up to so many of each process's newest runs that came to their own end.
// Tests and Resumes do only part of the work, so they are left out.
func (r Reader) Timings(processes []string, each int) (map[string][]Timing, error) {
	found := make(map[string][]Timing, len(processes))
	for names := range slices.Chunk(processes, timingsAtOnce) {
		if err := r.addTimings(found, names, each); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// addTimings has a part for each process, as a window function would read all of History.
func (r Reader) addTimings(found map[string][]Timing, processes []string, each int) error {
	part := "SELECT * FROM (SELECT process, status, finished_at - started_at FROM " + database.Using(r.db, "runs", "runs_of_process") +
		" WHERE process = ? AND status IN ('succeeded', 'partial', 'failed', 'retry_scheduled') AND origin NOT IN ('test', 'resume')" +
		" ORDER BY id DESC LIMIT ?) AS newest"
	var args []any
	for _, name := range processes {
		args = append(args, name, each)
	}
	rows, err := r.db.Raw(strings.Join(slices.Repeat([]string{part}, len(processes)), " UNION ALL "), args...).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var process, outcome string
		var took int64
		if err := rows.Scan(&process, &outcome, &took); err != nil {
			return err
		}
		found[process] = append(found[process], Timing{status.Run(outcome), time.Duration(took) * time.Millisecond})
	}
	return rows.Err()
}
