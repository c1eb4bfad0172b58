package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

const (
	// maxDepth is how many runs can stand above a child.
	maxDepth = 10
	// adoptedPoll is how often a record looks at a child that it did not start, which will not wake it.
	adoptedPoll = 2 * time.Second
)

func (d desk) ScheduleChild(child steps.Child, at time.Time) (string, error) {
	job, published, err := d.childJob(child)
	if err != nil {
		return "", err
	}
	job.RunAt, job.Version = models.NotBefore(at), published
	d.launch(job, func(tx *models.Tx) error { return tx.AddJob(job) })
	return job.ID.String(), nil
}

func (d desk) RunChild(child steps.Child, allowPartial bool) (any, error) {
	last, err := lookUp(d, func(r models.Reader) (try, error) { return lastTry(r, d.result.Detail.Child) })
	if err != nil {
		return nil, err
	}
	if last.Job.ID.IsZero() && !d.result.Detail.Child.IsZero() && !d.run.ByHand {
		return nil, errors.New("the child that an earlier try started is no longer on record, so a new one might repeat its work; Resume the run to start one")
	}
	if last.Job.Process != child.Process { // there is none, or the step has been pointed at another process since
		return nil, d.startChild(child, try{})
	}
	switch outcome := last.Run.Status; {
	case !last.Ended():
		return nil, &steps.Park{Until: d.Store.Now().Add(adoptedPoll), Reason: "Waiting for " + child.Process}
	case outcome == status.RunSucceeded, outcome == status.RunPartial && allowPartial:
		return lookUp(d, func(r models.Reader) (any, error) { return d.outputOf(r, last.Run.ID) })
	case d.result.Detail.Parked:
		return nil, d.childFailure(last.Progress)
	default:
		return nil, d.startChild(child, last)
	}
}

// try is a child's job and run; changed says that it, or a run that it resumes, has changed something outside, or may have.
type try struct {
	models.Progress
	changed bool
}

// lastTry follows a child's job through the Resumes of its run to the last that took records over.
func lastTry(r models.Reader, job models.ID) (last try, err error) {
	for next := job; !next.IsZero(); next = last.Run.ResumeJobID {
		progress, err := r.Progress(next)
		if fault.CodeOf(err) == fault.NotFound {
			break
		}
		if err != nil {
			return last, err
		}
		if progress.Job.Origin == status.FromResume && progress.Ended() && progress.Run.FetchedAt == 0 {
			last.Run.Error = cmp.Or(progress.Run.Error, last.Run.Error)
			break
		}
		last.Progress = progress
		last.changed = last.changed || last.Run.Status == status.RunStopped ||
			slices.ContainsFunc(last.Run.Steps, func(s models.StepTally) bool { return s.Changed })
	}
	return last, nil
}

func (d desk) childFailure(child models.Progress) error {
	if child.Job.RunID.IsZero() {
		return fmt.Errorf("the job for %s was cancelled", child.Job.Process)
	}
	words := map[status.Run]string{status.RunPartial: "was partial", status.RunStopped: "was stopped", status.RunFailed: "failed"}
	return &steps.Failure{
		Err:       fmt.Errorf("%s %s: %s", child.Run.Process, words[child.Run.Status], child.Run.Error),
		Retryable: child.Run.Status != status.RunStopped,
	}
}

// startChild makes the child's job, and returns the park that waits for it. A child
// that was tried before is resumed, unless it had changed nothing and the payload is new.
func (d desk) startChild(child steps.Child, last try) error {
	job, _, err := d.childJob(child)
	if err != nil {
		return err
	}
	job.Awaited = true
	add := func(tx *models.Tx) error { return tx.AddJob(job) }
	if tried := last.Run; tried.Resumable() || last.changed && tried.Phase == models.Fetching {
		old, err := lookUp(d, func(r models.Reader) (models.Trigger, error) { return r.Trigger(tried.JobID) })
		if err != nil {
			return err
		}
		if last.changed || bytes.Equal(old.Payload, job.Payload) && old.Sealed == nil {
			job.SourceRunID, job.Trigger, job.ByHand = tried.ID, old, d.run.ByHand && d.result.Attempts == 0
		}
		// One that had no records yet fetches again, and keeps only what its before did.
		if !job.SourceRunID.IsZero() && tried.Resumable() {
			job.Origin = status.FromResume
			add = func(tx *models.Tx) error { return resumeChild(tx, job, tried) }
		}
	}
	d.launch(job, add)
	return &steps.Park{Reason: "Waiting for " + child.Process}
}

// childJob returns a job for a child that may be run, and the version that is published.
func (d desk) childJob(child steps.Child) (job models.Job, published int, err error) {
	if d.run.Depth >= maxDepth {
		return job, 0, fmt.Errorf("%s cannot start: runs are nested %d deep, which is the limit; do processes call each other in a loop?", child.Process, maxDepth)
	}
	if published, err = lookUp(d, func(r models.Reader) (int, error) { return d.callable(r, child.Process) }); err != nil {
		return job, 0, err
	}
	job = d.jobFor(child.Process, status.FromParent)
	job.ParentIndex = d.record.Index
	if child.Payload == nil {
		return job, published, nil
	}
	payload, err := expression.Encode(child.Payload)
	if err == nil && len(payload) > control.MaxPayload {
		err = fmt.Errorf("the payload is over the limit of %d MiB", control.MaxPayload>>20)
	}
	if err == nil {
		job.Payload, job.Sealed, err = d.conceal(payload, false)
	}
	return job, published, err
}

// jobFor returns a job, due now, that stems from this run.
func (o *owner) jobFor(process string, origin status.Origin) models.Job {
	return models.Job{
		ID: models.NewID(), Kind: status.RunProcess, Process: process, Status: status.JobScheduled, RunAt: o.Now(), Origin: origin,
		ScheduledBy: o.run.Process, Lineage: models.Lineage{ParentRunID: o.run.ID, Depth: o.run.Depth + 1, Remedial: o.run.Remedial},
	}
}

func (d desk) callable(r models.Reader, name string) (version int, err error) {
	process, err := r.Process(name)
	switch {
	case err != nil:
		return 0, err
	case process.Version == 0:
		return 0, errors.New(name + " has not been published")
	case process.Paused:
		return 0, errors.New(name + " is paused")
	}
	published, err := d.Catalog.Definition(d.life.stepping, name, process.Version)
	if err == nil && !published.Callable {
		err = errors.New(name + " cannot be run by other processes; add callable: true to it, and publish")
	}
	return process.Version, err
}

// launch has a child's job commit with the step's result, so a step that is replayed never makes a second.
func (d desk) launch(job models.Job, add func(*models.Tx) error) {
	if job.Origin != status.FromResume { // that is found through the run that it resumes
		d.result.Detail.Child = job.ID
	}
	d.news.effects, d.news.effectBytes = append(d.news.effects, add), d.news.effectBytes+len(job.Payload)+len(job.Sealed)
}

// resumeChild adds the job that resumes a child. If a person has just done that, the record looks again instead.
func resumeChild(tx *models.Tx, job models.Job, seen models.Run) error {
	tried, err := tx.LockRun(seen.ID)
	if err != nil {
		return err
	}
	if tried.ResumeJobID != seen.ResumeJobID {
		return tx.WakeRecord(job.ParentRunID, job.ParentIndex)
	}
	tried.MendJobID, tried.ResumeJobID = job.ID, job.ID
	if err := tx.SaveRun(tried); err != nil {
		return err
	}
	return tx.AddJob(job)
}
