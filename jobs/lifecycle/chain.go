package lifecycle

import (
	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// RunsOnceNow is why a cycle stops when its process no longer has a period.
const RunsOnceNow = "The process is now set to run once"

// chain schedules the run that follows a finished one, or stops its cycle with
// the reason. It commits with the outcome, so a cycle cannot die unseen, and the
// job's unique key is the finished run, so it cannot fork.
func (l *Locked) chain(outcome status.Outcome) (next models.Job, err error) {
	inCycle := !l.Run.CycleID.IsZero()
	if outcome.Next == 0 {
		if inCycle {
			return next, l.stopCycle()
		}
		return next, nil
	}
	next = models.Job{
		ID: models.NewID(), Kind: status.RunProcess, Process: l.Run.Process, Status: status.JobScheduled,
		RunAt: l.Run.FinishedAt.Add(outcome.Next), Held: l.Process.Paused,
		Origin: status.FromCycle, CycleID: l.Run.CycleID, UniqueKey: append([]byte("after "), l.Run.ID[:]...),
	}
	if next.Trigger, err = l.tx.Trigger(l.Run.JobID); err != nil {
		return next, err
	}
	if inCycle {
		next.TriggeredAt, next.UploadID = 0, models.ID{}
	} else {
		next.Origin, next.SecondTry, next.SourceRunID, next.ScheduledBy = l.Run.Origin, true, l.Run.ID, l.Run.StartedBy
		next.Remedial, next.Depth = l.Run.Remedial, l.Run.Depth
	}
	l.Run.NextJobID = next.ID
	return next, l.tx.AddJob(next)
}

func (l *Locked) stopCycle() error {
	l.Cycle.RunID = l.Run.ID
	reason := RunsOnceNow
	switch l.Run.Status {
	case status.RunFailed:
		reason, l.Cycle.Failed = "Its run failed: "+l.Run.Error, true
	case status.RunStopped:
		reason = l.Run.Error
	}
	return StopCycle(l.tx, l.Cycle, reason)
}

// StopCycle stops a locked cycle whose job or run has just ended.
func StopCycle(tx *models.Tx, cycle models.Cycle, reason string) error {
	cycle.Status, cycle.Reason, cycle.StoppedAt = status.CycleStopped, models.Message(reason), tx.Now()
	if err := tx.SaveCycle(cycle); err != nil {
		return err
	}
	return notify.CycleStopped(tx, cycle)
}
