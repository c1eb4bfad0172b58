package main

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/baton/baton/cmd/internal/client"
	"github.com/baton/baton/models/status"
)

const (
	// process names the process that a measured server starts with.
	process = "bench"
	// reminderSteps is how many steps reminders has.
	reminderSteps = 3
)

// reminders is the process file with the three steps that every engine runs for each invoice.
func reminders(office string) string { return remindersBy("record.id", office) }

func remindersBy(key, office string) string {
	return fmt.Sprintf(`name: %[1]s
key: %[4]s
concurrency: %[2]d
steps:
  - id: lookup
    http: {url: "%[3]s/customers/{{ record.customer_id }}"}
  - id: compute
    set: {total: "{{ record.amount * 1.2 }}"}
  - id: remind
    http:
      method: POST
      url: %[3]s/reminders
      json: {invoice_id: "{{ record.id }}", email: "{{ steps.lookup.body.email }}", total: "{{ steps.compute.total }}"}
`, process, inFlight, office, key)
}

// awaitReminders watches the back office rather than Baton, as the peers'
// drivers do, so that status queries do not slow the engine.
func (b *bench) awaitReminders(ctx context.Context, s subject, n int) error {
	return s.until(ctx, func() (bool, error) {
		stats, err := b.office.stats(ctx)
		return stats.Distinct >= n, err
	})
}

// until polls done, and gives up within a second of any run going wrong.
func (s subject) until(ctx context.Context, done func() (bool, error)) error {
	checked := time.Now()
	return client.Until(ctx, func() (bool, error) {
		if time.Since(checked) > time.Second {
			if err := s.trouble(ctx); err != nil {
				return false, err
			}
			checked = time.Now()
		}
		return done()
	})
}

func (s subject) trouble(ctx context.Context) error {
	for _, outcome := range []status.Run{status.RunFailed, status.RunPartial} {
		runs, err := s.runsIn(ctx, outcome)
		if err != nil {
			return err
		}
		if len(runs) > 0 {
			return fmt.Errorf("a run ended %s with %+v: %s", outcome, runs[0].Counts, runs[0].Error)
		}
	}
	return nil
}

func (s subject) runsIn(ctx context.Context, state status.Run) ([]client.Run, error) {
	return s.Runs(ctx, url.Values{"status": {string(state)}})
}

// verifyRecorded fails unless the run has n records, each with the output of that many steps.
func (s subject) verifyRecorded(ctx context.Context, runID string, n, steps int) error {
	found := 0
	err := client.Each(ctx, s.Client, "/runs/"+runID+"/records", nil, func(record client.Record) error {
		found++
		recorded := 0
		for _, step := range record.Steps {
			if step.Status == status.StepCompleted && len(step.Output) > 0 && string(step.Output) != "null" {
				recorded++
			}
		}
		if record.Status != status.RecordCompleted || recorded != steps {
			return fmt.Errorf("record %s of run %s is %s with %d of %d steps recorded", record.Key, runID, record.Status, recorded, steps)
		}
		return nil
	})
	if err == nil && found != n {
		return fmt.Errorf("run %s has %d records, want %d", runID, found, n)
	}
	return err
}
