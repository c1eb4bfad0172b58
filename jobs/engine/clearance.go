package engine

import (
	"errors"
	"fmt"

	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// clearToStart does what must come before an attempt, and returns why it may not start, if so.
func (w *walker) clearToStart(step *definition.Step, result *models.StepResult) error {
	for _, need := range step.Needs {
		// The wait may be long, so it is not the step's time, and nothing is left uncommitted during it.
		if w.limited[need.Name] && (!w.commitAwaited() || w.env.Wait(w.going, need.Name) != nil) {
			return errInterrupted
		}
	}
	if !w.mayStart() {
		return errInterrupted
	}
	paid := !step.Cost.IsZero() && !result.Detail.Parked
	if paid {
		if err := w.book(step, result); err != nil {
			return err
		}
	}
	if step.Effect() == steps.Pure {
		return nil
	}
	_, inside := step.Kind.(steps.Inside)
	marked := step.Guarded() && !inside
	if marked {
		// Whoever finds the step running knows that it must not be done again.
		running := *result
		running.Status, w.news.awaited = status.StepRunning, true
		w.note(running)
	}
	if !w.commitAwaited() {
		return errInterrupted
	}
	// An attempt that is paid for counts as in flight.
	if paid && w.leases.holds(w.lease) && w.stepping.Err() == nil || w.mayStart() {
		return nil
	}
	if marked {
		w.note(*result)
	}
	return errInterrupted
}

// commitAwaited makes durable what the worker's last step outside did.
func (w *walker) commitAwaited() bool {
	stored := !w.news.awaited || w.commit()
	w.catchUp()
	return stored
}

// book has an attempt's cost booked, in the commit that the record needs anyway.
func (w *walker) book(step *definition.Step, result *models.StepResult) error {
	amount, err := step.Cost.For(&w.scope)
	if err != nil {
		return fmt.Errorf("cost: %w", err)
	}
	if amount == 0 {
		return nil
	}
	news := w.news
	news.booking, news.awaited = &spend.Booking{Process: w.run.Process, Amount: amount, Limited: result.Detail.Limited}, true
	if w.run.Origin == status.FromTest {
		news.booking.DraftLimit = w.process.DailySpendLimit
	}
	if !w.commit() {
		return errInterrupted
	}
	if !news.booked {
		w.halt(errHalted)
		return errInterrupted
	}
	refusal := news.booking.Refusal
	result.Detail.Limited = refusal != nil
	switch {
	case refusal == nil:
		return nil
	case refusal.Hopeless || w.process.OnLimit == "fail" || w.run.Trial.Dry:
		result.Detail.Limited = false
		return errors.New(refusal.Reason)
	case refusal.Until == 0:
		return &steps.Park{Reason: spend.Held + ": " + refusal.Reason}
	default:
		return &steps.Park{Until: refusal.Until.Time(), Reason: spend.Waiting + ": " + refusal.Reason}
	}
}
