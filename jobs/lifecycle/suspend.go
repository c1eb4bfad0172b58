package lifecycle

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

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
		l.Run.Status = status.RunPaused
		return l.tx.SaveRun(l.Run)
	}
	wake, err := l.nextWork()
	if err != nil {
		return err
	}
	l.Run.Status, l.Run.Error = status.RunRunning, ""
	if wake > l.tx.Now() {
		l.Run.Status, l.Run.WakeAt = status.RunWaiting, wake
	}
	l.Job = models.Job{
		ID: models.NewID(), Kind: status.RunRecords, Process: l.Run.Process, Status: status.JobScheduled,
		RunAt: wake, Origin: l.Run.Origin, CycleID: l.Run.CycleID, RunID: l.Run.ID,
	}
	l.Run.ActiveJobID = l.Job.ID
	if err := l.tx.AddJob(l.Job); err != nil {
		return err
	}
	return l.tx.SaveRun(l.Run)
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
