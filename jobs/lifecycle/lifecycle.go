// Package lifecycle holds the changes of state that both the engine and people's
// commands make to a run: setting it aside, waking it, finishing it and
// chaining the next. Each is part of the caller's transaction.
package lifecycle

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Locked is a run with everything that a change to it decides on, locked and freshly read.
type Locked struct {
	tx      *models.Tx
	Process models.Process
	// Cycle is zero for a run outside a cycle.
	Cycle models.Cycle
	Run   models.Run
	// Job is the run's unfinished job; zero when it has none.
	Job models.Job
}

// Lock locks a run. The copy passed in may be stale: only what never changes is taken from it.
func Lock(tx *models.Tx, run models.Run) (_ *Locked, err error) {
	l := &Locked{tx: tx}
	if l.Process, err = tx.HoldProcess(run.Process); err != nil {
		return nil, err
	}
	if !run.CycleID.IsZero() {
		if l.Cycle, err = tx.LockCycle(run.CycleID); err != nil {
			return nil, err
		}
	}
	if l.Run, err = tx.LockRun(run.ID); err != nil {
		return nil, err
	}
	if !l.Run.ActiveJobID.IsZero() {
		l.Job, err = tx.LockJob(l.Run.ActiveJobID)
	}
	return l, err
}

// LockByID is Lock for a run that has not been read.
func LockByID(tx *models.Tx, id models.ID) (*Locked, error) {
	run, err := tx.Run(id)
	if err != nil {
		return nil, err
	}
	return Lock(tx, run)
}

// Log adds an entry about the run.
func (l *Locked) Log(level status.Level, message string) error {
	return l.tx.AddLog(models.NewLogEntry(l.Run, l.tx.Now(), level, message))
}

// endJob ends the run's job and with it any claim on the run.
func (l *Locked) endJob() error {
	job := l.Job
	l.Job, l.Run.ActiveJobID, l.Run.Claim, l.Run.WakeAt = models.Job{}, models.ID{}, models.ID{}, 0
	switch job.Status {
	case status.JobRunning:
		job.Status, job.Claim, job.LeaseUntil = status.JobDone, models.ID{}, 0
	case status.JobScheduled:
		job.Status = status.JobCancelled
	default:
		return nil
	}
	return l.tx.SaveJob(job)
}
