package models

import (
	"gorm.io/gorm"

	"github.com/baton/baton/models/status"
)

// Left is how many of a finished run's records a Resume could still take.
func (run Run) Left() int { return run.Failed + run.Pending() - run.Resumed }

// Resumable reports whether a run has ended with something left to do.
func (run Run) Resumable() bool {
	return run.Status.Finished() && run.Origin != status.FromTest && run.Phase != Expired && (run.Left() > 0 || run.AfterLeft)
}

// leftRecords are those that did not end well and have not been resumed. A mark
// counts once its run is sealed, so a Resume that never got that far takes nothing.
func leftRecords(db *gorm.DB, run ID) *gorm.DB {
	return records(db, run).Where("status NOT IN ?", []status.Record{status.RecordCompleted, status.RecordSkipped}).
		Where("resumed_in IS NULL OR EXISTS (SELECT 1 FROM runs WHERE runs.id = records.resumed_in AND runs.fetched_at = 0)")
}

// LeftRecords lists a finished run's records that a Resume can take, from an index on; only those among indexes, if any are given.
func (r Reader) LeftRecords(run ID, among []int, from, limit int) ([]Record, error) {
	return all[Record](oneOf(leftRecords(r.db, run), "idx", among).Where("idx >= ?", from).Order("idx").Limit(limit))
}

// LeftIndexes returns the indexes of a finished run's records that a Resume can take, and that have one of the indexes or keys.
func (r Reader) LeftIndexes(run ID, indexes []int, keys []string) (left []int, err error) {
	err = leftRecords(r.db, run).Where("idx >= 0 AND (idx IN ? OR record_key IN ?)", indexes, keys).Order("idx").Pluck("idx", &left).Error
	return left, err
}

// MarkResumed notes which run continues some of a run's records.
func (tx *Tx) MarkResumed(run ID, indexes []int, in ID) error {
	return tx.updateRecords(run, indexes, "resumed_in = ?", in)
}

// CompletedSince returns those of the keys that a real run of the process, newer than the given one, has completed.
func (r Reader) CompletedSince(run Run, keys []string) (completed []string, err error) {
	err = r.db.Table("records r").Joins("JOIN runs ON runs.id = r.run_id").
		Where("r.record_key IN ? AND r.run_id > ? AND r.status = ? AND runs.process = ? AND runs.origin <> ?",
			keys, run.ID, status.RecordCompleted, run.Process, status.FromTest).
		Distinct().Pluck("r.record_key", &completed).Error
	return completed, err
}
