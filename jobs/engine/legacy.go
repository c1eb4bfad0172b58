package engine

import (
	"cmp"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// legacyRecords keeps a transaction short, since each record that inherits costs statements of its own.
const legacyRecords = 128

// bequest turns an earlier run's results into this run's. Steps are matched by id, as the process may have changed meanwhile.
type bequest struct {
	byID   map[string]*definition.Step
	byHand bool
	// tested is the step that a test runs alone.
	tested string
	// restarted are the waits that begin again.
	restarted []string
}

func (o *owner) newBequest() bequest {
	b := bequest{byID: map[string]*definition.Step{}, byHand: o.run.ByHand, tested: o.run.Trial.Step, restarted: o.retimed.waits}
	for _, step := range o.process.All() {
		b.byID[step.ID] = step
	}
	return b
}

// handOn returns the results that a record starts with. A Resume keeps every step that
// was passed; once keeps only the changes, and what a further try at a change must know.
func (b bequest) handOn(heir models.Record, source models.Run, results []models.StepResult, resuming bool) (kept []models.StepResult, err error) {
	for _, result := range results {
		step := b.byID[source.Steps[result.Position].ID]
		if step == nil || step.ID == b.tested || step.Stage != models.StageAt(heir.Index) {
			continue
		}
		switch done := result.Status == status.StepCompleted || result.Status == status.StepWarning; {
		case !resuming && step.Effect() != steps.Changes && !source.Steps[result.Position].Changes:
			continue
		case done || resuming && result.Status.Passed() || b.tested != "" && result.Status == status.StepError:
			result.Detail.From, result.Attempts, result.Micros = cmp.Or(result.Detail.From, result.RunID), 0, 0
		default:
			result = b.reopen(result, step)
		}
		result.RunID, result.Index, result.Position = heir.RunID, heir.Index, step.Position
		if result.Output, err = models.Pack(result.Output); err != nil {
			return nil, err
		}
		kept = append(kept, result)
	}
	return kept, nil
}

// reopen returns the result of a step that is still to do, under the same idempotency key.
func (b bequest) reopen(result models.StepResult, step *definition.Step) models.StepResult {
	open := models.StepResult{Item: result.Item, Status: status.StepWaiting, Detail: result.Detail}
	open.Detail.Doubt, open.Detail.Parked, open.Detail.Limited = open.Detail.Doubt || result.Status == status.StepRunning, false, false
	if slices.Contains(b.restarted, step.ID) {
		open.Detail.Until = 0
	}
	if open.Detail.Doubt && step.Guarded() && !b.byHand {
		open.Status = status.StepRunning
	}
	return open
}

// legacy hands on, in one transaction, what earlier tries did for the keys that a run takes.
type legacy struct {
	bequest
	tx  *models.Tx
	run *models.Run
	// sources are the earlier runs.
	sources        map[models.ID]models.Run
	records, bytes int
}

func newLegacy(o *owner, tx *models.Tx, run *models.Run) *legacy {
	return &legacy{bequest: o.newBequest(), tx: tx, run: run, sources: map[models.ID]models.Run{}}
}

func (l *legacy) full() bool { return l.records >= legacyRecords || l.bytes >= batchBytes }

// inherit makes a record continue an earlier one: with its idempotency keys, and without repeating its changes.
func (l *legacy) inherit(heir models.Record, earlier models.KeyHolder) (err error) {
	source, known := l.sources[earlier.RunID]
	if earlier.Kept != nil {
		source.Steps = earlier.Kept.Steps
	} else if !known {
		if source, err = l.tx.Run(earlier.RunID); err != nil {
			return err
		}
		l.sources[source.ID] = source
	}
	results, err := l.tx.ResultsWithItems(earlier.RunID, []int{earlier.Index})
	if err != nil {
		return err
	}
	kept, err := l.handOn(heir, source, results[earlier.Index], false)
	if err == nil && l.run.Origin == status.FromResume {
		kept, err = l.without(heir, kept)
	}
	if err != nil {
		return err
	}
	for _, result := range kept {
		l.run.Steps[result.Position].Count(result)
		l.bytes += result.Size()
	}
	l.records++
	if err := l.tx.SetSeed(heir, earlier.KeySeed()); err != nil {
		return err
	}
	if err := l.tx.SaveStepResults(kept); err != nil || l.run.Trial.Dry {
		return err
	}
	return l.tx.ReleaseKept(earlier)
}

// without leaves out the steps that a resumed record has passed already.
func (l *legacy) without(heir models.Record, results []models.StepResult) ([]models.StepResult, error) {
	own, err := l.tx.ResultsWithItems(heir.RunID, []int{heir.Index})
	passed := map[resultKey]bool{}
	for _, result := range own[heir.Index] {
		passed[resultKey{result.Position, result.Item}] = result.Status.Passed()
	}
	return slices.DeleteFunc(results, func(r models.StepResult) bool { return passed[resultKey{r.Position, r.Item}] }), err
}
