package models

import "github.com/baton/baton/models/status"

// ShownCycles lists the live cycles, and the stopped ones that have not been
// dismissed, of one process or, for an empty name, of all.
func (r Reader) ShownCycles(process string) ([]Cycle, error) {
	return cycles(matching(r.db, "process", process), nil)
}

// LastOutcomes returns the newest finished run of one process or, for an empty name, of each.
func (r Reader) LastOutcomes(process string) ([]Run, error) {
	return all[Run](matching(r.db, "processes.name", process).Table("processes").Select("runs.*").
		Joins("JOIN runs ON runs.id = (SELECT r.id FROM runs r WHERE r.process = processes.name AND r.status NOT IN ? ORDER BY r.id DESC LIMIT 1)",
			status.Unfinished()).
		Order("processes.name"))
}

// CountScheduledJobs counts a process's jobs that would start a run.
func (r Reader) CountScheduledJobs(process string) (int, error) {
	var n int64
	err := r.db.Model(&Job{}).Where("process = ? AND status = ? AND kind = ?", process, status.JobScheduled, status.RunProcess).Count(&n).Error
	return int(n), err
}

// RecordsWithKey returns, for each of the runs, its records with exactly this
// key, in source order and without their inputs. MaxLimit bounds them in all.
func (r Reader) RecordsWithKey(runs []Run, key string) (map[ID][]Record, error) {
	found := map[ID][]Record{}
	if len(runs) == 0 {
		return found, nil
	}
	ids := make([]ID, len(runs))
	sealedBelow := make(map[ID]int, len(runs))
	for i, run := range runs {
		ids[i], sealedBelow[run.ID] = run.ID, run.Total
	}
	rows, err := all[Record](r.db.Omit("input").Where("record_key = ? AND run_id IN ? AND idx >= 0", key, ids).Order("run_id DESC, idx").Limit(MaxLimit))
	for _, row := range rows {
		if row.Index < sealedBelow[row.RunID] {
			found[row.RunID] = append(found[row.RunID], row)
		}
	}
	return found, err
}

// NextCycleJob is the soonest job that would start a run of one of a process's cycles, or the zero Job.
func (r Reader) NextCycleJob(process string) (next Job, err error) {
	err = jobs(r.db).Where("process = ? AND status = ? AND kind = ? AND cycle_id IS NOT NULL", process, status.JobScheduled, status.RunProcess).
		Order("run_at, id").Limit(1).Find(&next).Error
	return next, err
}

// PausedRuns lists the paused runs of one process or, for an empty name, of all, oldest first.
func (r Reader) PausedRuns(process string) ([]Run, error) {
	return all[Run](matching(r.db, "process", process).Omit("steps").Where("status = ?", status.RunPaused).Order("id").Limit(DefaultLimit))
}
