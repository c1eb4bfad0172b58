package engine

import (
	"errors"
	"fmt"
	"maps"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

// errSkipped means that a step, or an item, is not wanted.
var errSkipped = errors.New("the step was skipped")

// outcome returns the output of a step, or of one of its items: as recorded, or else by doing it and noting the result.
func (w *walker) outcome(step *definition.Step, result *models.StepResult) (any, error) {
	if result.Status.Passed() {
		return w.reveal(result.Output, result.Sealed)
	}
	output, err := w.perform(step, result)
	_, parked := errors.AsType[*steps.Park](err)
	switch {
	case errors.Is(err, errInterrupted), errors.Is(err, errNotAsked):
		return nil, err
	case errors.Is(err, errDry), w.lacks(err) != "":
		w.noteDry(step, result, output, err)
		err = nil
	case errors.Is(err, errSkipped):
		result.Status, result.Error, err = status.StepSkipped, "", nil
	case parked:
		result.Status = status.StepWaiting
	default:
		output, err = w.judge(step, result, output, err)
	}
	if step.Effect() != steps.Pure || result.Item == 0 || result.Status != status.StepCompleted {
		w.note(*result)
	}
	return output, err
}

func (w *walker) note(result models.StepResult) {
	result.EndedAt = w.Now()
	w.news.results = append(w.news.results, result)
}

func (w *walker) perform(step *definition.Step, result *models.StepResult) (any, error) {
	if !w.asked(step) {
		return nil, errNotAsked
	}
	// Asking for one step is asking for it whether or not it is disabled.
	if step.Disabled && step.ID != w.run.Trial.Step || step.Stage == status.After && !step.Always && w.subject.Handled() == 0 {
		return nil, errSkipped
	}
	// A step that has begun was wanted, whatever the clock says by now.
	if begun := result.Attempts > 0 || result.Status == status.StepRunning; !begun && concerns(step.If, step, result) {
		wanted, err := step.If.Bool(&w.scope)
		if err != nil {
			return nil, fmt.Errorf("if: %w", err)
		}
		if !wanted {
			return nil, errSkipped
		}
	}
	if result.Item == 0 && !step.ForEach.IsZero() {
		return w.eachItem(step, result)
	}
	if w.leftOut(step) {
		return w.preview(step, result)
	}
	return w.attempts(step, result)
}

// concerns reports whether a condition is to be judged for a result: for each item if it reads item, and otherwise for the step.
func concerns(condition expression.Expr, step *definition.Step, result *models.StepResult) bool {
	return !condition.IsZero() && (result.Item != 0) == (!step.ForEach.IsZero() && condition.Reads("item"))
}

// judge gives a step that has ended its status and output, and returns an error only if the record cannot go on.
func (w *walker) judge(step *definition.Step, result *models.StepResult, output any, err error) (any, error) {
	if step.Secret {
		w.hideValues(output)
	}
	failed := err != nil && !errors.Is(err, steps.ErrFiltered)
	goesOn := step.OnError == definition.Continue && !errors.Is(err, errTimedOut)
	if failed && goesOn {
		output = withError(output, err)
	}
	if keepErr := w.keep(step, result, output); keepErr != nil {
		// Whatever the step did stands, so a further try must not pass for a first.
		result.Detail.Doubt, output, failed = true, nil, true
		err = errors.Join(err, fmt.Errorf("storing the output: %w", keepErr))
	}
	if !failed {
		if !result.Status.Passed() { // the items of a for_each may have given it a status
			result.Status, result.Error = status.StepCompleted, ""
		}
		result.Detail.Doubt, result.Detail.Filtered = false, err != nil
		w.warn(step, result, output)
		return output, err
	}
	result.Status, result.Error = status.StepError, w.message(err.Error())
	if goesOn {
		result.Status, err = status.StepContinued, nil
	}
	if result.Item == 0 || err == nil {
		w.log(step, status.LevelError, itemPrefix(result)+result.Error)
	}
	return output, err
}

// withError lets later steps see that a step failed, and why, as steps.ID.error.
func withError(output any, err error) any {
	fields := map[string]any{}
	if given, ok := output.(map[string]any); ok {
		maps.Copy(fields, given)
	}
	fields["error"] = err.Error()
	return fields
}

// keep makes an output part of a result.
func (w *walker) keep(step *definition.Step, result *models.StepResult, output any) error {
	if result.Output, result.Sealed = nil, nil; output == nil {
		return nil
	}
	encoded, err := expression.Encode(output)
	if err != nil {
		return err
	}
	shown, sealed, err := w.conceal(encoded, step.Secret)
	if err != nil {
		return err
	}
	if result.Output, err = models.Pack(shown); err == nil {
		result.Sealed = sealed
	}
	return err
}

// warn judges warn_if. Trouble with it is a warning too, never an error: the step is done, and must not be done again.
func (w *walker) warn(step *definition.Step, result *models.StepResult, output any) {
	if result.Status != status.StepCompleted || !concerns(step.WarnIf, step, result) {
		return
	}
	before := w.scope.Steps
	w.provide(step, output)
	warned, err := step.WarnIf.Bool(&w.scope)
	w.scope.Steps = before
	switch {
	case err != nil:
		result.Error = w.message("warn_if could not be judged: " + err.Error())
	case warned:
		result.Error = w.message("warn_if is true: " + step.WarnIf.String())
	default:
		return
	}
	result.Status = status.StepWarning
	w.log(step, status.LevelWarning, itemPrefix(result)+result.Error)
}
