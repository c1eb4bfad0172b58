package models

import (
	"slices"

	"github.com/baton/baton/models/status"
)

// RecordNames returns, by index, those of a run's records that have the indexes, with nothing but their keys.
func (r Reader) RecordNames(run ID, indexes []int) (map[int]Record, error) {
	named := map[int]Record{}
	if len(indexes) == 0 {
		return named, nil
	}
	found, err := all[Record](records(r.db, run).Select("run_id", "idx", "record_key").Where("idx IN ?", indexes))
	for _, record := range found {
		named[record.Index] = record
	}
	return named, err
}

// LeftAmong returns the indexes of those of a run's records that a Resume can take. It clears
// their ResumedIn, which can only be the mark of a Resume that never got as far as taking them.
func (r Reader) LeftAmong(run Run, shown []RecordHistory) (map[int]bool, error) {
	left := map[int]bool{}
	if !run.Resumable() || len(shown) == 0 {
		return left, nil
	}
	indexes := make([]int, len(shown))
	for i, record := range shown {
		indexes[i] = record.Index
	}
	var found []int
	err := leftRecords(r.db, run.ID).Where("idx >= 0 AND idx IN ?", indexes).Pluck("idx", &found).Error
	for _, index := range found {
		left[index], shown[slices.Index(indexes, index)].ResumedIn = true, ID{}
	}
	return left, err
}

// InDoubt reports whether a result is that of a change which did not complete, but may have taken effect.
func (run Run) InDoubt(result StepResult) bool {
	cutOff := result.Status == status.StepRunning && run.Status.Finished()
	return run.Steps[result.Position].Changes && (result.Detail.Doubt || cutOff)
}

// Doubted lists, without their inputs, up to limit of the records that a Resume would take,
// and for which the step at a position, or an item of it, may or may not have taken effect.
func (r Reader) Doubted(run ID, selection Selection, position, limit int) (doubted []Record, err error) {
	unfinished := []status.Record{status.RecordFailed, status.RecordWaiting, status.RecordRunning, status.RecordDelayed}
	rows, err := oneOf(byStatus(leftRecords(r.db, run)), "idx", selection.Indexes).Select("idx, status, record_key, note").
		Where("status IN ?", unfinished).
		Where("EXISTS (SELECT 1 FROM step_results s WHERE s.run_id = records.run_id AND s.idx = records.idx AND s.position = ?"+
			" AND (s.status = ? OR s.status IN ? AND INSTR(s.detail, ?) > 0))",
			position, status.StepRunning, []status.Step{status.StepError, status.StepWaiting}, `"doubt":true`).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for len(doubted) < limit && rows.Next() {
		record := Record{RunID: run}
		if err := rows.Scan(&record.Index, &record.Status, &record.Key, &record.Note); err != nil {
			return nil, err
		}
		if selection.Cause == "" || record.Status == status.RecordFailed && CauseOf(record) == selection.Cause {
			doubted = append(doubted, record)
		}
	}
	return doubted, rows.Err()
}

// DelayedFrom lists a run's delayed records that are due at a time or later, soonest first, without their inputs.
func (r Reader) DelayedFrom(run ID, from Instant, limit int) ([]Record, error) {
	return all[Record](delayedRecords(r.db, run).Select("idx", "wake_at", "note").Where("wake_at >= ?", from).Limit(limit))
}
