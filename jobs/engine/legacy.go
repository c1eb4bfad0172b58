package engine

import (
	"cmp"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// legacyRecords keeps a transaction short, since each record that inherits costs statements of its own.
const legacyRecords = 128

// legacy hands on to a run's records what earlier runs did for them, in one
// transaction. Steps are matched by id, as the process may have changed meanwhile.
type legacy struct {
	tx   *models.Tx
	run  *models.Run
	byID map[string]*definition.Step
	// sources are the earlier runs.
	sources        map[models.ID]models.Run
	records, bytes int
}

func newLegacy(o *owner, tx *models.Tx, run *models.Run) *legacy {
	l := &legacy{tx: tx, run: run, byID: map[string]*definition.Step{}, sources: map[models.ID]models.Run{}}
	for _, step := range o.process.All() {
		l.byID[step.ID] = step
	}
	return l
}

func (l *legacy) full() bool { return l.records >= legacyRecords || l.bytes >= batchBytes }

// inherit makes a record continue an earlier one: with its idempotency keys, and without repeating its changes.
func (l *legacy) inherit(heir, earlier models.Record) (err error) {
	source, known := l.sources[earlier.RunID]
	if !known {
		if source, err = l.tx.Run(earlier.RunID); err != nil {
			return err
		}
		l.sources[source.ID] = source
	}
	results, err := l.tx.ResultsWithItems(earlier.RunID, []int{earlier.Index})
	if err != nil {
		return err
	}
	var kept []models.StepResult
	for _, result := range results[earlier.Index] {
		step := l.byID[source.Steps[result.Position].ID]
		if step == nil || step.Stage != models.StageAt(heir.Index) || step.Effect() != steps.Changes {
			continue
		}
		result = handOn(result, step)
		result.RunID, result.Index, result.Position = heir.RunID, heir.Index, step.Position
		if result.Output, err = models.Pack(result.Output); err != nil {
			return err
		}
		l.run.Steps[step.Position].Count(result)
		kept, l.bytes = append(kept, result), l.bytes+result.Size()
	}
	l.records++
	if err := l.tx.SetSeed(heir, earlier.KeySeed()); err != nil {
		return err
	}
	return l.tx.SaveStepResults(kept)
}

// handOn returns a result as a later run finds it: done, or else still to do under the same key.
func handOn(result models.StepResult, step *definition.Step) models.StepResult {
	if result.Status == status.StepCompleted || result.Status == status.StepWarning {
		result.Detail.From, result.Attempts, result.Micros = cmp.Or(result.Detail.From, result.RunID), 0, 0
		return result
	}
	open := models.StepResult{Item: result.Item, Status: status.StepWaiting, Detail: result.Detail}
	open.Detail.Doubt = open.Detail.Doubt || result.Status == status.StepRunning
	if open.Detail.Doubt && step.Guarded() {
		open.Status = status.StepRunning
	}
	return open
}
