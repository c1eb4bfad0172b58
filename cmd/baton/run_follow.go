package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

const (
	progressPoll = 15 * time.Millisecond
	// surveyPoll is how often all runs are looked at, which costs more.
	surveyPoll = 100 * time.Millisecond
)

// follower watches a run, its children and its remediation, and stops what only a person could get further.
type follower struct {
	*app.App
	actor accounts.Actor
	bar   *progress
}

// follow returns a job's run once that has finished, and nothing that stems from it is at work.
func (f follower) follow(ctx context.Context, job models.ID, interrupted <-chan struct{}) (models.Run, error) {
	defer f.bar.clear()
	stopping, surveyed := false, time.Now()
	for {
		main, err := f.Store.Read(ctx).Progress(job)
		if err != nil {
			return main.Run, err
		}
		f.bar.show(main.Run)
		if main.Ended() || stopping || time.Since(surveyed) >= surveyPoll {
			if idle, err := f.attend(ctx, stopping); err != nil || idle && main.Ended() {
				return main.Run, err
			}
			surveyed = time.Now()
		}
		select {
		case <-time.After(progressPoll):
		case <-interrupted:
			interrupted, stopping = nil, true
		}
	}
}

// attend does what the unfinished runs need, and reports whether there are none and none is about to start.
func (f follower) attend(ctx context.Context, stopping bool) (idle bool, err error) {
	// A transaction shows parents and children at one moment.
	s, err := models.Change(ctx, f.Store, surveyRuns)
	if err != nil {
		return false, err
	}
	var hopeless []models.Run
	for _, run := range s.runs {
		if run.Status == status.RunPaused { // by expect
			f.bar.say(fmt.Sprintf("baton: %s: %s", run.Process, strings.SplitAfter(run.Error, ".")[0]))
		}
		if stopping || run.Status == status.RunPaused || s.unanswered != nil && !run.Awaited {
			hopeless = append(hopeless, run)
		}
		for _, wait := range s.waits[run.ID] {
			f.bar.waiting(run, wait)
		}
	}
	if asked := s.unanswered; asked != nil {
		f.bar.say(fmt.Sprintf("baton: %s: step %s asks for approval: %s", asked.Process, asked.Step, asked.Message))
		f.bar.say("baton: nobody can answer an approval in baton run, so the run stops here. Use baton serve for this process.")
	}
	for _, run := range hopeless {
		// A conflict means that it has just finished.
		if _, err := f.Control.StopRun(ctx, f.actor, run.ID); err != nil && fault.CodeOf(err) != fault.Conflict {
			return false, err
		}
	}
	return len(s.runs) == 0 && !s.starting, nil
}

// survey is how the unfinished runs stand.
type survey struct {
	runs  []models.Run
	waits map[models.ID][]control.Wait
	// starting says that a job is about to start another.
	starting bool
	// unanswered is the oldest open approval, if nothing can go on without an answer.
	unanswered *models.Approval
}

// surveyedRuns bounds a survey. The newest runs are the children, which the others wait for.
const surveyedRuns = models.MaxLimit

func surveyRuns(tx *models.Tx) (s survey, err error) {
	due, err := tx.Jobs(models.JobFilter{Kind: status.RunProcess, Statuses: []status.Job{status.JobScheduled}}, models.Paging{Limit: 1})
	if err != nil {
		return s, err
	}
	s.starting = len(due.Items) > 0 && due.Items[0].RunAt <= tx.Now()
	unfinished, err := tx.Runs(models.RunFilter{Statuses: status.Unfinished()}, models.Paging{Limit: surveyedRuns})
	s.runs, s.waits = unfinished.Items, map[models.ID][]control.Wait{}
	if err != nil || s.starting || slices.ContainsFunc(s.runs, func(run models.Run) bool { return run.Status != status.RunWaiting }) {
		return s, err
	}
	timed := false
	for _, run := range s.runs {
		if s.waits[run.ID], err = control.Waits(tx.Reader, run, tx.Now()); err != nil {
			return s, err
		}
		timed = timed || slices.ContainsFunc(s.waits[run.ID], func(w control.Wait) bool { return w.Until != 0 && !w.Approval() })
	}
	open, err := tx.ApprovalsAsOf(tx.Now(), models.ApprovalFilter{Statuses: []status.Approval{status.ApprovalOpen}}, models.Paging{Limit: 1})
	if len(open.Items) > 0 && !timed {
		s.unanswered = &open.Items[0]
	}
	return s, err
}
