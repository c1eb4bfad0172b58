package engine

import (
	"fmt"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/sources"
)

// maxRecords is the most records in one run.
const maxRecords = 10_000_000

// Records move in and out of the store in batches this large, which keeps
// memory flat and each transaction short.
const (
	batchRecords = 1024
	batchBytes   = 2 << 20
)

// staging stores a run's records before any step sees one.
type staging struct {
	*owner
	intake  intake
	batch   []models.Record
	log     []models.LogEntry
	bytes   int
	counts  models.Tally
	largest int
}

// fetch stages all of the source's records and seals them. If they fit in one
// batch, the feeder gets them without reading them back.
func (o *owner) fetch(feed *feeder) error {
	if !o.fresh {
		if err := o.discardUnsealed(); err != nil {
			return o.unlessHalted(err)
		}
	}
	s := &staging{owner: o, intake: newIntake(o)}
	scope := o.scope
	err := o.process.SourceKind().Fetch(o.going, &sources.Call{Scope: &scope, Env: o.Env, Payload: o.trigger.Payload}, s.add)
	if err == nil {
		err = s.store(s.seal)
	}
	if err != nil {
		return o.unlessHalted(err)
	}
	o.run.Phase, o.run.Largest, o.tally = models.Working, s.largest, s.sealedTally()
	if len(s.batch) == s.counts.Total {
		feed.preload(s.batch)
	}
	return nil
}

func (s *staging) add(input []byte) error {
	if s.counts.Total == maxRecords {
		return fmt.Errorf("the source has more than %d records, the limit for one run", maxRecords)
	}
	if len(s.batch) == batchRecords || s.bytes >= batchBytes {
		if err := s.store(nil); err != nil {
			return err
		}
		s.batch, s.log, s.bytes = s.batch[:0], nil, 0
	}
	record, err := s.intake.admit(s.counts.Total, input)
	if err != nil {
		return err
	}
	if record.Status == status.RecordFailed {
		s.log = append(s.log, models.NewLogEntry(s.run, s.now(), status.LevelError, nameOf(record)+": "+record.Note))
	}
	s.counts.Total++
	s.counts.Count(record.Status)
	s.batch, s.bytes, s.largest = append(s.batch, record), s.bytes+len(input), max(s.largest, len(input))
	return s.going.Err()
}

// store writes the batch, and then whatever is to commit with it.
func (s *staging) store(then func(*models.Tx, models.Run) error) error {
	write := func(records []models.Record, then func(*models.Tx, models.Run) error) error {
		return s.fenced("staging records", func(tx *models.Tx, run models.Run) error {
			if err := tx.AddRecords(records); err != nil {
				return err
			}
			if err := tx.AddLog(s.log...); err != nil || then == nil {
				return err
			}
			return then(tx, run)
		})
	}
	s.fresh = false
	if err := write(s.batch, then); fault.CodeOf(err) != fault.Invalid {
		return err
	}
	// Some record can never be written. It alone fails.
	for i := range s.batch {
		if err := write(s.batch[i:i+1], nil); fault.CodeOf(err) == fault.Invalid {
			s.reject(&s.batch[i], err)
		} else if err != nil {
			return err
		}
	}
	return write(s.batch, then)
}

func (s *staging) reject(record *models.Record, err error) {
	if record.Status != status.RecordFailed {
		s.counts.Count(status.RecordFailed)
	}
	record.Input, record.RecordState = []byte("null"), failedState(fmt.Errorf("storing the record: %w", err))
}

func (s *staging) seal(tx *models.Tx, run models.Run) error {
	run.Phase, run.FetchedAt, run.Largest, run.Tally = models.Working, tx.Now(), s.largest, s.sealedTally()
	return tx.SaveRun(run)
}

func (s *staging) sealedTally() models.Tally {
	tally := s.counts
	tally.Commits = s.run.Commits + 1
	for _, step := range s.process.Steps {
		tally.Steps = append(tally.Steps, models.StepTally{ID: step.ID, Title: step.Title, Kind: step.KindName})
	}
	return tally
}

// discardUnsealed removes what a fetch that did not end has staged.
func (o *owner) discardUnsealed() error {
	for more := !o.fresh; more; {
		err := o.fenced("discarding unsealed records", func(tx *models.Tx, run models.Run) (err error) {
			if more = run.Phase == models.Fetching; more {
				more, err = tx.DiscardRecords(run.ID, batchRecords)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
