package models

import (
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/baton/baton/models/status"
)

// StepResult is what one step did for one record.
type StepResult struct {
	RunID ID  `gorm:"primaryKey"`
	Index int `gorm:"column:idx;primaryKey;autoIncrement:false"`
	// Position is the step's place in Run.Steps.
	Position int `gorm:"primaryKey;autoIncrement:false"`
	Status   status.Step
	Attempts int
	EndedAt  Instant
	Micros   int64
	Error    string
	// Output is JSON, or nil for none. It is written as Pack gives it, and read as JSON.
	Output []byte
}

// Duration is the step's running time.
func (s StepResult) Duration() time.Duration { return time.Duration(s.Micros) * time.Microsecond }

func (s StepResult) size() int { return len(s.Error) + len(s.Output) }

// SaveStepResults adds or replaces results.
func (tx *Tx) SaveStepResults(rows []StepResult) error {
	return insert(tx, rows, clause.OnConflict{UpdateAll: true})
}

// StepResults returns the results of some of a run's records, by index and in step order.
func (r Reader) StepResults(run ID, indexes []int) (map[int][]StepResult, error) {
	results := map[int][]StepResult{}
	if len(indexes) == 0 {
		return results, nil
	}
	first, last := slices.Min(indexes), slices.Max(indexes)
	query := r.db.Where("run_id = ? AND idx BETWEEN ? AND ?", run, first, last)
	if len(indexes) <= last-first {
		query = query.Where("idx IN ?", indexes)
	}
	rows, err := all[StepResult](query.Order("idx, position"))
	for _, row := range rows {
		if row.Output, err = Unpack(row.Output); err != nil {
			return nil, err
		}
		results[row.Index] = append(results[row.Index], row)
	}
	return results, err
}
