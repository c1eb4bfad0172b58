package models

import (
	"strconv"

	"gorm.io/gorm"

	"github.com/baton/baton/models/status"
)

// pageBytes bounds the inputs and outputs on one page of records, whatever limit was asked for.
const pageBytes = 32 << 20

// RecordHistory is a record as people see it, with one entry in Steps for each of Run.Steps.
type RecordHistory struct {
	Record
	Steps []StepResult
}

// RecordFilter narrows a list of records; a zero field matches all.
type RecordFilter struct {
	Status status.Record
	Key    string
}

// started is the index below which a waiting record is in fact being worked on.
// Starting a record costs no write, so its stored status does not say so.
func (run Run) started() int {
	if run.Claim.IsZero() {
		return 0
	}
	return run.Frontier
}

// Records lists a run's records in source order.
func (r Reader) Records(run Run, filter RecordFilter, paging Paging) (Page[RecordHistory], error) {
	query := matching(sealed(r.db, run), "record_key", filter.Key)
	switch filter.Status {
	case "":
	case status.RecordRunning:
		query = query.Where("wake_at = 0 AND (status = ? OR status = ? AND idx < ?)", status.RecordRunning, status.RecordWaiting, run.started())
	case status.RecordWaiting:
		query = inStatus(query, filter.Status).Where("idx >= ?", run.started())
	case status.RecordDelayed:
		query = query.Where("status = ?", filter.Status)
	default:
		query = inStatus(query, filter.Status)
	}
	if most := max(1, pageBytes/(1+run.Largest+run.OutputBytes())); paging.Limit > most || paging.Limit == 0 && most < DefaultLimit {
		paging.Limit = most
	}
	page, err := paged(query.Order("idx"), paging,
		func(record Record) int { return record.Index },
		func(q *gorm.DB, index int) *gorm.DB { return q.Where("idx > ?", index) })
	if err != nil {
		return Page[RecordHistory]{}, err
	}
	items, err := r.histories(run, page.Items)
	return Page[RecordHistory]{items, page.Next}, err
}

// Record finds one of a run's records by index.
func (r Reader) Record(run Run, index int) (RecordHistory, error) {
	record, err := one[Record](sealed(r.db, run).Where("idx = ?", index), "record", strconv.Itoa(index))
	if err != nil {
		return RecordHistory{}, err
	}
	items, err := r.histories(run, []Record{record})
	if err != nil {
		return RecordHistory{}, err
	}
	return items[0], nil
}

func sealed(db *gorm.DB, run Run) *gorm.DB {
	return records(db, run.ID).Where("idx >= 0 AND idx < ?", run.Total)
}

// Indexes returns the records' indexes.
func Indexes(records []Record) []int {
	indexes := make([]int, len(records))
	for i, record := range records {
		indexes[i] = record.Index
	}
	return indexes
}

func (r Reader) histories(run Run, records []Record) ([]RecordHistory, error) {
	results, err := r.StepResults(run.ID, Indexes(records))
	if err != nil {
		return nil, err
	}
	items := make([]RecordHistory, len(records))
	for i, record := range records {
		items[i] = history(run, record, results[record.Index])
	}
	return items, nil
}

// history fills in the steps that have no stored result.
func history(run Run, record Record, results []StepResult) RecordHistory {
	if record.Status == status.RecordWaiting && record.Index < run.started() {
		record.Status = status.RecordRunning
	}
	unreached := status.StepWaiting
	if record.Status == status.RecordSkipped {
		unreached = status.StepSkipped
	}
	steps := make([]StepResult, len(run.Steps))
	for position := range steps {
		steps[position] = StepResult{RunID: run.ID, Index: record.Index, Position: position, Status: unreached}
	}
	for _, result := range results {
		steps[result.Position] = result
	}
	for i := 0; record.Status == status.RecordRunning && i < len(steps); i++ {
		if !steps[i].Status.Passed() {
			steps[i].Status = status.StepRunning
			break
		}
	}
	return RecordHistory{record, steps}
}
