package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// desk is the engine's side of one attempt at a step that waits. What the step
// waits for is kept in its result, and commits with the park.
type desk struct {
	*walker
	step   *definition.Step
	result *models.StepResult
}

// lookUp reads for a step. Being cut off from the store is not the step's error.
func lookUp[T any](d desk, query func(models.Reader) (T, error)) (T, error) {
	found, err := read(d.life.stepping, d.Engine, "looking up what step "+d.step.ID+" waits for", query)
	if fault.CodeOf(err) == fault.Unavailable {
		err = errInterrupted
	}
	return found, err
}

func (d desk) WaitUntil(end time.Time) error {
	detail := &d.result.Detail
	if detail.Until == 0 && !end.After(d.Store.Now()) {
		return nil
	}
	if detail.Until = cmp.Or(detail.Until, models.NotBefore(end)); detail.Until > d.Now() {
		return &steps.Park{Until: detail.Until.Time(), Reason: "Waiting at step " + d.step.ID}
	}
	return nil
}

func (d desk) Ask(question steps.Question) (any, error) {
	approval, err := d.lastAsked()
	switch {
	case err != nil:
		return nil, err
	case approval.Status == status.ApprovalApproved:
		return map[string]any{"by": approval.DecidedBy, "comment": approval.Comment}, nil
	case !d.result.Detail.Parked:
		approval = d.ask(question)
	case approval.Status == status.ApprovalRejected && approval.Comment != "":
		return nil, fmt.Errorf("rejected by %s: %s", approval.DecidedBy, approval.Comment)
	case approval.Status == status.ApprovalRejected:
		return nil, errors.New("rejected by " + approval.DecidedBy)
	case approval.Status != status.ApprovalOpen:
		return nil, errors.New("the approval expired before anyone answered")
	}
	return nil, &steps.Park{Until: approval.ExpiresAt.Time(), Reason: models.AwaitsApproval + ": " + approval.Message}
}

// lastAsked returns the approval that the step asked for before, or a zero one. It closes one whose time is over.
func (d desk) lastAsked() (approval models.Approval, err error) {
	id := d.result.Detail.Approval
	if id.IsZero() {
		return approval, nil
	}
	approval, err = lookUp(d, func(r models.Reader) (models.Approval, error) { return r.Approval(id) })
	if fault.CodeOf(err) == fault.NotFound {
		return approval, nil
	}
	if err != nil || approval.Status != status.ApprovalOpen || !d.result.Detail.Parked {
		return approval, err
	}
	// Only its expiry wakes the record of an open approval. The run's lock orders that against an answer.
	err = d.fenced("closing an approval", func(tx *models.Tx, _ models.Run) (err error) {
		if approval, err = tx.Approval(id); err != nil || approval.Status != status.ApprovalOpen || approval.ExpiresAt == 0 {
			return err
		}
		approval.Status, approval.DecidedAt = status.ApprovalExpired, tx.Now()
		return tx.SaveApproval(approval)
	})
	if err != nil {
		return approval, errInterrupted
	}
	return approval, nil
}

func (d desk) ask(question steps.Question) models.Approval {
	approval := models.Approval{
		ID: models.NewID(), Process: d.run.Process, RunID: d.run.ID, Index: d.record.Index, Key: d.record.Key, Step: d.step.ID,
		Message: d.message(question.Message), Approvers: question.Approvers, Status: status.ApprovalOpen, AskedAt: d.Now(),
	}
	if question.Expires > 0 {
		approval.ExpiresAt = approval.AskedAt.Add(question.Expires)
	}
	d.result.Detail.Approval = approval.ID
	d.news.effects = append(d.news.effects, func(tx *models.Tx) error { return tx.SaveApproval(approval) },
		func(tx *models.Tx) error { return notify.ApprovalRequested(tx, &d.run, approval) })
	return approval
}
