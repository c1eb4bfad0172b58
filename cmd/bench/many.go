package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/baton/baton/cmd/internal/client"
	"github.com/baton/baton/models/status"
)

// glance is the gap between looks at a long list, which would slow the server if it were polled.
const glance = 200 * time.Millisecond

// fromClients does something n times, from as many goroutines as there are clients.
func fromClients(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

// numbered names one of many processes.
func numbered(i int) string { return fmt.Sprintf("%s-%d", process, i) }

// quiet is a process that touches nothing outside.
func quiet(name string) string { return "{name: " + name + ", steps: [{id: note, set: {seen: true}}]}" }

func (s subject) publishMany(ctx context.Context, n int, file func(name string) string) error {
	return fromClients(ctx, n, func(ctx context.Context, i int) error {
		_, err := s.Publish(ctx, numbered(i), file(numbered(i)))
		return err
	})
}

// dailyAt is a cron rule, in UTC, for one second of each day.
func dailyAt(at time.Time) string { return at.UTC().Format("5 4 15") + " * * *" }

func sleepUntil(ctx context.Context, at time.Time) error {
	select {
	case <-time.After(time.Until(at)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitRuns waits until no job is running or due within the hour, and fails unless exactly n runs have then succeeded.
func (s subject) awaitRuns(ctx context.Context, n int) (runs []client.Run, err error) {
	err = s.until(ctx, func() (bool, error) {
		for _, state := range []status.Job{status.JobScheduled, status.JobRunning} {
			var page struct{ Items []client.Job }
			err := s.Do(ctx, http.MethodGet, "/jobs?limit=1&status="+string(state), nil, &page)
			if err != nil || len(page.Items) > 0 && time.Until(page.Items[0].RunAt) < time.Hour {
				time.Sleep(glance)
				return false, err
			}
		}
		runs, err = s.Runs(ctx, nil)
		return !slices.ContainsFunc(runs, func(run client.Run) bool { return !run.Status.Finished() }), err
	})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(runs, func(run client.Run) bool { return run.Status != status.RunSucceeded }); i >= 0 {
		return nil, fmt.Errorf("a run of %s ended %s: %s", runs[i].Process, runs[i].Status, runs[i].Error)
	}
	if len(runs) != n {
		return nil, fmt.Errorf("%d runs succeeded, want %d", len(runs), n)
	}
	return runs, nil
}
