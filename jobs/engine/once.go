package engine

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Why a record is skipped under once.
const (
	doneBefore    = "Its key was completed by an earlier run"
	heldElsewhere = "Another run is at work on its key"
	repeated      = "An earlier record of this run has the same key"
)

// remembers reports whether the run heeds once. One step by itself says nothing about a key.
func (o *owner) remembers() bool { return o.process.Once.On && o.run.Trial.Step == "" }

// lockKeys lets one run of a process at a time decide on keys.
func (o *owner) lockKeys(tx *models.Tx) (err error) {
	if o.remembers() {
		_, err = tx.LockProcess(o.run.Process)
	}
	return err
}

// takeKeys decides on a batch of records from an index on: each takes its key, with
// what earlier tries did for it, or is skipped. It returns where the next batch starts.
func (o *owner) takeKeys(tx *models.Tx, run *models.Run, from int) (next int, err error) {
	records, err := tx.RecordKeys(run.ID, from, batchRecords)
	if err != nil || len(records) == 0 {
		return run.Total, err
	}
	keys := make([]string, len(records))
	for i, record := range records {
		keys[i] = record.Key
	}
	holders, err := tx.KeyHolders(run.Process, keys, o.process.Once.For > 0)
	if err != nil {
		return 0, err
	}
	var takers []models.Record
	skipped, legacy := map[string][]int{}, newLegacy(o, tx, run)
	for _, record := range records {
		if legacy.full() {
			break
		}
		next = record.Index + 1
		holder, held := holders[record.Key]
		if record.Status.Final() || held && holder.RunID == run.ID && holder.Index == record.Index {
			continue
		}
		if reason := o.whySkip(holder, held, tx.Now()); reason != "" {
			skipped[reason] = append(skipped[reason], record.Index)
			continue
		}
		if held && holder.LeavesWork() && (!o.resuming() || holder.RunID != run.SourceRunID) {
			if err := legacy.inherit(record, holder); err != nil {
				return 0, err
			}
		}
		takers, holders[record.Key] = append(takers, record), models.KeyHolder{Record: record}
	}
	for reason, indexes := range skipped {
		run.Skipped += len(indexes)
		if err := tx.SetRecords(run.ID, indexes, models.RecordState{Status: status.RecordSkipped, Note: reason}); err != nil {
			return 0, err
		}
	}
	if run.Trial.Dry {
		return next, nil
	}
	return next, tx.TakeKeys(run.Process, takers)
}

func (o *owner) whySkip(holder models.KeyHolder, held bool, now models.Instant) string {
	keep := o.process.Once.For
	switch {
	case !held:
		return ""
	case holder.RunID == o.run.ID:
		return repeated
	case holder.Busy():
		return heldElsewhere
	case holder.Status == status.RecordCompleted && (keep == 0 || now < holder.EndedAt.Add(keep)):
		return doneBefore
	default:
		return ""
	}
}
