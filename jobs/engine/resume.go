package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

const completedLater = "A later run has completed its key"

// heirs is what a Resume stages beside its records. Their results are stored before
// the seal, so no record of a sealed run can be found without what was done for it.
type heirs struct {
	bequest
	run    models.ID
	source models.Run
	// results and taken belong to the batch: taken are indexes in the source.
	results []models.StepResult
	taken   []int
	// causes counts all failed records taken so far.
	causes map[string]int
	total  int
}

func (o *owner) resuming() bool { return o.run.Origin == status.FromResume }

// continues reports whether the run keeps the before of an earlier one: as a Resume, or as a child that its parent tries again.
func (o *owner) continues() bool {
	return o.resuming() || o.run.Origin == status.FromParent && !o.run.SourceRunID.IsZero()
}

// earlierRun is the run that one resumes, or tests a step on.
func (o *owner) earlierRun(of models.Run) (models.Run, error) {
	return read(o.going, o.Engine, "reading an earlier run", func(r models.Reader) (models.Run, error) { return r.Run(cmp.Or(of.Trial.From, of.SourceRunID)) })
}

// inherit gives the run the results of its source's before, or after.
func (o *owner) inherit(index int) error {
	source, err := o.earlierRun(o.run)
	if err != nil {
		return err
	}
	return o.fenced("taking over "+nameOf(models.Record{Index: index}), func(tx *models.Tx, run models.Run) error {
		if err := o.inheritStage(tx, &run, source, index); err != nil {
			return err
		}
		o.tally = run.Tally
		return tx.SaveRun(run)
	})
}

// inheritStage makes a run's before or after continue its source's, unless it has begun.
func (o *owner) inheritStage(tx *models.Tx, run *models.Run, source models.Run, index int) error {
	if len(run.Steps) == 0 {
		run.Steps = slices.Clone(o.tally.Steps)
	}
	begun, err := tx.RecordsAt(run.ID, index)
	if err != nil || len(begun) > 0 {
		return err
	}
	earlier, err := tasksOf(tx.Reader, source.ID, func(r models.Reader) ([]models.Record, error) { return r.RecordsAt(source.ID, index) })
	if err != nil || len(earlier) == 0 {
		return err
	}
	heir := stageRecord(run.ID, index)
	if o.continues() {
		heir.Seed = earlier[0].KeySeed()
	}
	results, err := o.newBequest().handOn(heir, source, earlier[0].results, true)
	if err != nil {
		return err
	}
	for _, result := range results {
		run.Steps[result.Position].Count(result)
	}
	if err := tx.AddRecords([]models.Record{heir}); err != nil {
		return err
	}
	return tx.SaveStepResults(results)
}

// resume stages what is left of the source run.
func (s *staging) resume() (err error) {
	s.heirs = &heirs{bequest: s.newBequest(), run: s.run.ID, causes: map[string]int{}}
	if s.heirs.source, err = s.earlierRun(s.run); err != nil {
		return err
	}
	job, err := read(s.going, s.Engine, "reading what to resume", func(r models.Reader) (models.Job, error) { return r.Job(s.run.JobID) })
	if err != nil {
		return err
	}
	if s.needsSettling() {
		s.phase = models.Settling
	}
	source, size := s.heirs.source, pageSize(s.heirs.source.Largest+s.heirs.source.OutputBytes())
	for from := 0; ; {
		var completed []string
		page, err := read(s.going, s.Engine, "reading records to resume", func(r models.Reader) ([]task, error) {
			page, err := tasksOf(r, source.ID, func(r models.Reader) ([]models.Record, error) {
				return r.LeftRecords(source.ID, job.Selection.Indexes, from, size)
			})
			if err == nil {
				completed, err = r.CompletedSince(source, keysOf(page))
			}
			return page, err
		})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, earlier := range page {
			if err := s.takeOver(earlier, job.Selection.Cause, slices.Contains(completed, earlier.Key)); err != nil {
				return err
			}
		}
		from = page[len(page)-1].Index + 1
	}
}

func keysOf(tasks []task) (keys []string) {
	for _, t := range tasks {
		if t.Key != "" {
			keys = append(keys, t.Key)
		}
	}
	return keys
}

// takeOver stages a record that continues an earlier one, unless only another cause is wanted.
func (s *staging) takeOver(earlier task, wanted string, completed bool) error {
	cause := ""
	if earlier.Status == status.RecordFailed {
		cause = models.CauseOf(earlier.Record)
	}
	if wanted != "" && cause != wanted {
		return nil
	}
	heir, err := s.heirOf(earlier)
	if err != nil {
		return err
	}
	if completed {
		heir.RecordState, earlier.results = models.RecordState{Status: status.RecordSkipped, Note: completedLater}, nil
	}
	results, err := s.heirs.handOn(heir, s.heirs.source, earlier.results, true)
	if err != nil {
		return err
	}
	if err := s.stageHeir(heir, results); err != nil {
		return err
	}
	h := s.heirs
	h.taken, h.total = append(h.taken, earlier.Index), h.total+1
	h.causes[cause]++
	return nil
}

func (s *staging) stageHeir(heir models.Record, results []models.StepResult) error {
	if err := s.stage(heir); err != nil {
		return err
	}
	for _, result := range results {
		s.counts.Steps[result.Position].Count(result)
		s.bytes += result.Size()
	}
	s.heirs.results = append(s.heirs.results, results...)
	return nil
}

func (s *staging) heirOf(earlier task) (heir models.Record, err error) {
	heir = models.Record{RunID: s.run.ID, Index: s.counts.Total, Key: earlier.Key, Input: earlier.Input, Sealed: earlier.Sealed}
	heir.Status = status.RecordWaiting
	switch unstarted := len(earlier.results) == 0; {
	case earlier.Key == "" && (s.process.Once.On || unstarted && earlier.Status == status.RecordFailed):
		// Its key could not be worked out, which the new version may mend.
		heir, err = s.readmit(earlier.Record)
	case unstarted && s.retimed.expression:
		var again models.Record
		again, err = s.readmit(earlier.Record)
		heir.RecordState = again.RecordState
	case unstarted && earlier.WakeAt > s.Now():
		heir.RecordState = earlier.RecordState
	}
	heir.Seed = earlier.KeySeed()
	return heir, err
}

func (s *staging) readmit(earlier models.Record) (models.Record, error) {
	input, err := s.intake.veil.revealJSON(earlier.Input, earlier.Sealed)
	if err != nil {
		return models.Record{}, err
	}
	return s.intake.admit(s.counts.Total, input)
}

func (h *heirs) clear() {
	if h != nil {
		h.results, h.taken = nil, nil
	}
}

func (h *heirs) store(tx *models.Tx) error {
	if h == nil {
		return nil
	}
	if err := tx.SaveStepResults(h.results); err != nil {
		return err
	}
	return tx.MarkResumed(h.source.ID, h.taken, h.run)
}

// sealResume counts the records as resumed in their source. With none to take, the run takes over the source's after.
func (s *staging) sealResume(tx *models.Tx, run *models.Run) error {
	source, err := tx.LockRun(s.heirs.source.ID)
	if err != nil {
		return err
	}
	after, err := tx.RecordsAt(source.ID, models.AfterIndex)
	if err != nil {
		return err
	}
	run.Adopts = len(after) == 0 && source.Resumed == 0
	source.Resumed += s.heirs.total
	for id, n := range s.heirs.causes {
		if cause := source.Causes.Find(id); cause != nil {
			cause.Resumed += n
		}
	}
	if s.heirs.total == 0 {
		if !source.AfterLeft {
			return errors.New("nothing was left to resume")
		}
		source.AfterLeft = false
		if err := s.inheritStage(tx, run, source, models.AfterIndex); err != nil {
			return err
		}
	}
	return tx.SaveRun(source)
}
