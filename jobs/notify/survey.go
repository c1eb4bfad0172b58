package notify

import (
	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

// stuckAfter is how many tries of a notice must have failed before it needs attention.
const stuckAfter = 3

// Survey is what needs a person now. It is read from the state of things, not from
// events, so it needs neither a worker nor a recipient, and what is mended is gone.
type Survey struct {
	Troubles
	Paused  []models.Run
	Limited []models.Limited
	Asking  []models.Asking
	Stuck   []models.StuckLane
}

// Troubles are the part of a Survey that must be over before a process has recovered.
type Troubles struct {
	// Cycles are the live ones, and the stopped ones that have not been dismissed.
	Cycles []models.Cycle
	// Stopped are the cycles that a failure has stopped.
	Stopped []StoppedCycle
	// Failures are failed or partial runs, at most one of each process.
	Failures []models.Run
	Stalls   []Stall
	Retries  []Retries
}

// StoppedCycle is a cycle with the run that stopped it, which is zero if it is no longer kept.
type StoppedCycle struct {
	models.Cycle
	Run models.Run
}

// Retries is the last of a cycle's runs in a row that ended with a retry scheduled.
type Retries struct {
	models.Run
	InARow int
}

// Look surveys one process or, for an empty name, all. Its cost does not grow with the number of finished runs.
func Look(r models.Reader, process string, now models.Instant) (s Survey, err error) {
	if err := s.read(r, process, now); err != nil {
		return s, err
	}
	if s.Paused, err = r.PausedRuns(process); err != nil {
		return s, err
	}
	if s.Limited, err = r.LimitedProcesses(process, spend.Waiting, now); err != nil {
		return s, err
	}
	if s.Asking, err = r.AskingProcesses(process, now); err != nil {
		return s, err
	}
	s.Stuck, err = r.StuckLanes(process, stuckAfter)
	return s, err
}

func (t *Troubles) any() bool { return len(t.Stopped)+len(t.Failures)+len(t.Stalls)+len(t.Retries) > 0 }

func (t *Troubles) read(r models.Reader, process string, now models.Instant) (err error) {
	if t.Stalls, err = stalls(r, process, now); err != nil {
		return err
	}
	if t.Cycles, err = r.ShownCycles(process); err != nil {
		return err
	}
	if err := t.readStopped(r); err != nil {
		return err
	}
	if err := t.readFailures(r, process); err != nil {
		return err
	}
	return t.readRetries(r, process)
}

func (t *Troubles) readStopped(r models.Reader) error {
	var ids []models.ID
	for _, cycle := range t.Cycles {
		if !cycle.Live() && cycle.Failed {
			ids = append(ids, cycle.RunID)
		}
	}
	runs, err := r.RunsByID(ids)
	if err != nil {
		return err
	}
	for _, cycle := range t.Cycles {
		if cycle.Live() || !cycle.Failed {
			continue
		}
		// Mending the run leaves its cycle stopped where another is live, or the process now runs once.
		mend, err := mendOf(r, runs[cycle.RunID])
		if err != nil {
			return err
		}
		if mend == nil {
			t.Stopped = append(t.Stopped, StoppedCycle{cycle, runs[cycle.RunID]})
		}
	}
	return nil
}

func (t *Troubles) readFailures(r models.Reader, process string) error {
	last, err := r.LastFailures(process)
	if err != nil {
		return err
	}
	for _, run := range last {
		// A failure that stopped its cycle is listed with that, until someone dismisses it.
		if run.Status == status.RunFailed && !run.CycleID.IsZero() && run.NextJobID.IsZero() && run.MendJobID.IsZero() {
			continue
		}
		if run, err = unmended(r, run); err != nil {
			return err
		}
		if !run.ID.IsZero() {
			t.Failures = append(t.Failures, run)
		}
	}
	return nil
}

// unmended returns the run that is still to be mended: this one, one that it took only some records from, or the zero Run.
func unmended(r models.Reader, run models.Run) (_ models.Run, err error) {
	for {
		if allResumed := !run.ResumeJobID.IsZero() && !run.Resumable(); !allResumed {
			mend, err := mendOf(r, run)
			if mend != nil && (!mend.Ended() || mend.Job.Origin != status.FromResume) {
				run = models.Run{}
			}
			return run, err
		}
		if run.Origin != status.FromResume {
			return models.Run{}, nil
		}
		if run, err = r.Run(run.SourceRunID); err != nil {
			return models.Run{}, unlessGone(err)
		}
	}
}

// mendOf returns a run's newest Requeue or Resume, or nil if it has none or that was cancelled.
func mendOf(r models.Reader, run models.Run) (*models.Progress, error) {
	if run.MendJobID.IsZero() {
		return nil, nil
	}
	mend, err := r.Progress(run.MendJobID)
	if err != nil || mend.Job.Status == status.JobCancelled {
		return nil, unlessGone(err)
	}
	return &mend, nil
}

func unlessGone(err error) error {
	if fault.CodeOf(err) == fault.NotFound {
		return nil
	}
	return err
}

func (t *Troubles) readRetries(r models.Reader, process string) error {
	streaks, err := r.RetryStreaks(process, RetriesInARow)
	if err != nil {
		return err
	}
	ids := make([]models.ID, len(streaks))
	for i, streak := range streaks {
		ids[i] = streak.RunID
	}
	runs, err := r.RunsByID(ids)
	if err != nil {
		return err
	}
	for _, streak := range streaks {
		run, kept := runs[streak.RunID]
		mend, err := mendOf(r, run)
		if err != nil {
			return err
		}
		if kept && (mend == nil || mend.Run.Status == status.RunRetryScheduled) {
			t.Retries = append(t.Retries, Retries{run, streak.Length})
		}
	}
	return nil
}
