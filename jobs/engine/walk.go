package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"time"

	"github.com/google/uuid"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

// errInterrupted means that a step did not start or did not end, so it has no result.
var errInterrupted = errors.New("the step was interrupted")

// walker takes records through the steps, one record at a time.
type walker struct {
	*owner
	scope  expression.Scope
	record models.Record
	// news is what has happened to the record since its last commit.
	news *checkpoint
}

func newWalker(o *owner) *walker { return &walker{owner: o, scope: o.scope} }

// walk takes a record as far as it can go. Before a step reaches outside, and
// before the worker takes another record, what the last such step did is durable.
func (w *walker) walk(t task) {
	w.record = t.Record
	w.news = w.newCheckpoint(t.Record)
	switch err := w.takeSteps(t.results); {
	case err == nil:
		w.news.state.Status = status.RecordCompleted
	case errors.Is(err, steps.ErrFiltered):
		w.news.state = models.RecordState{Status: status.RecordSkipped, Note: models.Message(err.Error())}
	case !errors.Is(err, errInterrupted):
		w.news.state = failedState(err)
	}
	w.commit()
}

// commit hands the news to the writer, and reports whether the record may go on.
func (w *walker) commit() bool {
	news := w.news
	w.news = w.newCheckpoint(w.record)
	return w.writer.commit(news)
}

func (w *walker) takeSteps(earlier []models.StepResult) error {
	next, err := w.restore(earlier)
	if err != nil {
		return err
	}
	for position := next; position < len(w.process.Steps); position++ {
		step := &w.process.Steps[position]
		if err := w.take(position, step); errors.Is(err, steps.ErrFiltered) {
			return filtered{step.ID}
		} else if err != nil {
			return fmt.Errorf("step %s: %w", step.ID, err)
		}
	}
	return nil
}

type filtered struct{ step string }

func (f filtered) Error() string { return "Filtered out by step " + f.step }
func (filtered) Unwrap() error   { return steps.ErrFiltered }

// restore sets up the scope from what is recorded, and returns the first step that is not.
func (w *walker) restore(earlier []models.StepResult) (next int, err error) {
	if w.scope.Record, err = expression.Decode(w.record.Input); err != nil {
		return 0, fmt.Errorf("reading the record: %w", err)
	}
	w.scope.Steps = make(map[string]any, len(w.process.Steps))
	for _, result := range earlier {
		if !result.Status.Passed() {
			break
		}
		next = result.Position + 1
		if result.Output != nil {
			id := w.process.Steps[result.Position].ID
			if w.scope.Steps[id], err = expression.Decode(result.Output); err != nil {
				return 0, fmt.Errorf("reading the output of step %s: %w", id, err)
			}
		}
	}
	return next, nil
}

// take does one step and notes its result.
func (w *walker) take(position int, step *definition.Step) (err error) {
	result := models.StepResult{RunID: w.run.ID, Index: w.record.Index, Position: position, Status: status.StepSkipped}
	wanted := true
	if !step.If.IsZero() {
		if wanted, err = step.If.Bool(&w.scope); err != nil {
			err = fmt.Errorf("if: %w", err)
		}
	}
	if wanted && err == nil {
		result.Status = status.StepCompleted
		err = w.attempt(step, &result)
	}
	switch {
	case errors.Is(err, errInterrupted):
		return err
	case err != nil && !errors.Is(err, steps.ErrFiltered):
		result.Status, result.Error = status.StepError, models.Message(err.Error())
		w.log(step, status.LevelError, result.Error)
	}
	result.EndedAt = w.now()
	w.news.results = append(w.news.results, result)
	return err
}

func (w *walker) attempt(step *definition.Step, result *models.StepResult) error {
	effect := step.Effect()
	if effect != steps.Pure && w.news.reachedOutside && !w.commit() || !w.mayStart() {
		return errInterrupted
	}
	ctx := w.life.stepping
	call := steps.Call{Scope: &w.scope, Env: w.Env, Log: func(message string) { w.log(step, status.LevelInfo, message) }}
	if effect != steps.Pure {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, step.Limit())
		defer cancel()
		w.news.reachedOutside = true
	}
	if effect == steps.Changes {
		call.Key = uuid.NewSHA1(uuid.UUID(w.run.ID), fmt.Appendf(nil, "%d %s", w.record.Index, step.ID)).String()
	}
	began := time.Now()
	output, err := w.call(ctx, step, &call)
	if err != nil && w.life.stepping.Err() != nil {
		return errInterrupted
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w (the step's timeout is %s)", err, step.Limit())
	}
	result.Attempts++
	result.Micros += time.Since(began).Microseconds()
	return errors.Join(err, w.keep(step, result, output))
}

// call runs a step. A fault in Baton that a record's data brings out fails that record, not the worker.
func (w *walker) call(ctx context.Context, step *definition.Step, call *steps.Call) (output any, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			w.Log.Error("a step panicked", "run", w.run.ID.String(), "step", step.ID, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", panicked)
		}
	}()
	return step.Kind.Run(ctx, call)
}

// keep makes a step's output part of its result and of the scope.
func (w *walker) keep(step *definition.Step, result *models.StepResult, output any) error {
	if output == nil {
		return nil
	}
	encoded, err := expression.Encode(output)
	if err != nil {
		return fmt.Errorf("storing the output: %w", err)
	}
	if result.Output, err = models.Pack(encoded); err != nil {
		return fmt.Errorf("storing the output: %w", err)
	}
	// The output may hold the old map, as `{{ steps }}` does, so that one is left as it is.
	w.scope.Steps = maps.Clone(w.scope.Steps)
	w.scope.Steps[step.ID] = output
	return nil
}

func (w *walker) log(step *definition.Step, level status.Level, message string) {
	entry := models.NewLogEntry(w.run, w.now(), level, message)
	entry.Step, entry.Key = step.ID, w.record.Key
	w.news.log = append(w.news.log, entry)
}
