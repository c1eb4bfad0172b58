package client

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/baton/baton/models/status"
)

const pollEvery = 5 * time.Millisecond

// Until polls done until it reports true, fails, or ctx ends.
func Until(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// AwaitRun waits until the job's run has one of the statuses or, given none,
// until it has finished. A run that finishes otherwise is an error.
func (c *Client) AwaitRun(ctx context.Context, jobID string, statuses ...status.Run) (Run, error) {
	var job Job
	err := Until(ctx, func() (done bool, err error) {
		job, err = c.Job(ctx, jobID)
		return job.RunID != "" || job.Status == status.JobCancelled, err
	})
	if err != nil {
		return Run{}, fmt.Errorf("waiting for job %s to start: %w", jobID, err)
	}
	if job.RunID == "" {
		return Run{}, fmt.Errorf("job %s was cancelled before it started", jobID)
	}

	var run Run
	err = Until(ctx, func() (bool, error) {
		latest, err := c.Run(ctx, job.RunID)
		if err != nil {
			return false, err
		}
		run = latest
		return run.Status.Finished() || slices.Contains(statuses, run.Status), nil
	})
	if err != nil {
		return run, fmt.Errorf("waiting for run %s, last seen %q: %w", job.RunID, run.Status, err)
	}
	if len(statuses) > 0 && !slices.Contains(statuses, run.Status) {
		return run, fmt.Errorf("run %s ended %s, not %v: %s", run.ID, run.Status, statuses, run.Error)
	}
	return run, nil
}
