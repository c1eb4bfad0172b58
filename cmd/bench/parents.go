package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/baton/baton/models/status"
)

const (
	child = "child"
	// parentFile fails unless the child's output comes back to the right parent.
	parentFile = "name: " + process + `
steps:
  - {id: call, run_process: {process: ` + child + `, payload: "{{ record }}"}}
  - {id: check, if: steps.call.id != record.id, fail: The output is that of another child}
`
)

// parents has n runs wait at once, each for a child of its own, on one worker. Then it lets all the children go.
func parents(ctx context.Context, b *bench, n int) (table, error) {
	t := table{
		title:  fmt.Sprintf("Parents: %d runs that wait for a child each, on one worker", n),
		header: []string{"Engine", "Until all wait, s", "From release until all have finished, s", "Peak memory, MB"},
	}
	for _, mode := range b.modes {
		log.Printf("parents: %s", batonName(mode))
		err := b.withBaton(ctx, mode, quiet(process), func(ctx context.Context, s subject) error {
			release := time.Now().Add(5*time.Second + time.Duration(n)*25*time.Millisecond)
			gathered, err := b.gatherParents(ctx, s, n, release)
			if err != nil {
				return err
			}
			finished, err := b.awaitParents(ctx, s, n, release)
			if err != nil {
				return err
			}
			peak, err := s.server.PeakRSS()
			t.rows = append(t.rows, []string{batonName(mode), fmt.Sprintf("%.1f", gathered.Seconds()), fmt.Sprintf("%.1f", finished.Seconds()), megabytes(peak)})
			return err
		})
		if err != nil {
			return table{}, err
		}
	}
	return t, nil
}

// gatherParents returns how long it takes until every parent and child waits.
func (b *bench) gatherParents(ctx context.Context, s subject, n int, release time.Time) (time.Duration, error) {
	file := strings.Replace(reminders(b.office.url), process, child, 1) +
		fmt.Sprintf("callable: true\noutput: {id: '{{ trigger.payload.id }}'}\nbefore: [{id: hold, wait: {until: '%s'}}]\n", release.UTC().Format(time.RFC3339Nano))
	if _, err := s.Publish(ctx, child, file); err != nil {
		return 0, err
	}
	if _, err := s.Publish(ctx, process, parentFile); err != nil {
		return 0, err
	}
	invoices, err := b.office.invoices(ctx, n)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	if err := s.submit(ctx, invoices); err != nil {
		return 0, err
	}
	err = s.until(ctx, func() (bool, error) {
		time.Sleep(glance)
		waiting, err := s.runsIn(ctx, status.RunWaiting)
		if err == nil && time.Now().After(release) {
			err = errors.New("the children were released before all of them were waiting")
		}
		return len(waiting) == 2*n, err
	})
	return time.Since(start), err
}

func (b *bench) awaitParents(ctx context.Context, s subject, n int, release time.Time) (took time.Duration, err error) {
	if err := sleepUntil(ctx, release); err != nil {
		return 0, err
	}
	if err := b.awaitReminders(ctx, s, n); err != nil {
		return 0, err
	}
	runs, err := s.awaitRuns(ctx, 2*n)
	if err != nil {
		return 0, err
	}
	for _, run := range runs {
		took = max(took, run.FinishedAt.Sub(release))
	}
	return took, b.office.verify(ctx, n)
}
