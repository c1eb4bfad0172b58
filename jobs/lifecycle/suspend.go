package lifecycle

import (
	"cmp"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Halt records a request on an unfinished run; an empty one lifts a pause. A worker
// that owns the run acts on it at its next commit; with no owner, it takes effect here.
func (l *Locked) Halt(request models.Halt, by string) error {
	if l.Run.Status.Finished() {
		return nil
	}
	l.Run.Halt, l.Run.HaltedBy = request, by
	if l.Run.Claim.IsZero() {
		return l.Suspend()
	}
	return l.tx.SaveRun(l.Run)
}

// Suspend ends the run's job before the run is finished, and leaves the run as
// its state asks: stopped, paused, or with a job to continue it. The earliest
// wake is worked out here, under the run's lock, so none is lost.
func (l *Locked) Suspend() error {
	if l.Run.Halt == models.HaltStop {
		return l.Finish(status.Stopped, "")
	}
	if err := l.endJob(); err != nil {
		return err
	}
	if err := l.tx.ResetRunningRecords(l.Run.ID); err != nil {
		return err
	}
	if l.Run.Halt == models.HaltPause {
		l.Run.Status, l.Run.PausedAt = status.RunPaused, cmp.Or(l.Run.PausedAt, l.tx.Now())
		return l.tx.SaveRun(l.Run)
	}
	if l.Run.PausedAt != 0 && l.Run.Deadline != 0 {
		l.Run.Deadline += l.tx.Now() - l.Run.PausedAt
	}
	wake, err := l.nextWork()
	if err != nil {
		return err
	}
	l.Run.Error, l.Run.PausedAt = "", 0
	return l.continueAt(wake)
}

// nextWork is when the run next has something to do: now, unless only delayed records are left.
func (l *Locked) nextWork() (models.Instant, error) {
	ready, err := l.tx.WaitingRecords(l.Run.ID, 0, 1)
	if err != nil || len(ready) > 0 || l.Run.Phase == models.Settling {
		return l.tx.Now(), err
	}
	wake, err := l.tx.NextWake(l.Run.ID)
	return max(wake, l.tx.Now()), err
}

// continueAt gives a run that has no owner a job for its next work, or for its
// deadline. One that only a signal can wake needs none until then.
func (l *Locked) continueAt(wake models.Instant) (err error) {
	l.Run.Status, l.Run.WakeAt = status.RunRunning, 0
	if wake > l.tx.Now() {
		l.Run.Status = status.RunWaiting
		if wake != models.Never {
			l.Run.WakeAt = wake
		}
	}
	switch due := min(wake, cmp.Or(l.Run.Deadline, wake)); {
	case due == models.Never:
	case l.Job.ID.IsZero():
		l.Job = models.Job{
			ID: models.NewID(), Kind: status.RunRecords, Process: l.Run.Process, Status: status.JobScheduled,
			RunAt: due, Origin: l.Run.Origin, CycleID: l.Run.CycleID, RunID: l.Run.ID,
		}
		l.Run.ActiveJobID, err = l.Job.ID, l.tx.AddJob(l.Job)
	case due < l.Job.RunAt:
		l.Job.RunAt = due
		err = l.tx.SaveJob(l.Job)
	}
	if err != nil {
		return err
	}
	return l.tx.SaveRun(l.Run)
}
