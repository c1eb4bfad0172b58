package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/baton/baton/models/status"
)

// cost compares the plain batch with one that books a cost for each reminder, under a daily limit.
func cost(ctx context.Context, b *bench, n int) (table, error) {
	t := table{
		title:  b.medianOf(fmt.Sprintf("Cost: batches of %d records, under a daily limit", n)),
		header: []string{"Engine", "Batch", "records/s", "Against plain"},
	}
	plain := b.batchFile(n)
	costed := strings.Replace(plain, "- id: remind\n", "- id: remind\n    cost: 1\n", 1)
	for _, mode := range b.modes {
		err := b.withBaton(ctx, mode, plain, func(ctx context.Context, s subject) error {
			// The last booking reaches the limit exactly, so one too many would hold its run.
			if err := s.Do(ctx, http.MethodPut, "/settings/spend", map[string]int{"daily_limit": n * b.rounds}, nil); err != nil {
				return err
			}
			batch := func(name, file string) *contender {
				return &contender{name: name, n: n, measure: func() (time.Duration, error) { return b.runVersion(ctx, s, file, n, nil) }}
			}
			field := []*contender{batch("plain", plain), batch("a cost on one step", costed)}
			if err := b.takeTurns("cost", "records/s", field); err != nil {
				return err
			}
			for _, c := range field {
				t.rows = append(t.rows, []string{batonName(mode), c.name, c.rate(), c.against(field[0])})
			}
			return s.verifyBooked(ctx, n*b.rounds)
		})
		if err != nil {
			return table{}, err
		}
	}
	return t, nil
}

func (s subject) verifyBooked(ctx context.Context, want int) error {
	runs, err := s.runsIn(ctx, status.RunSucceeded)
	if err != nil {
		return err
	}
	var booked float64
	for _, run := range runs {
		amount, err := run.Cost.Float64()
		if err != nil {
			return err
		}
		booked += amount
	}
	if booked != float64(want) {
		return fmt.Errorf("the runs have booked %v, want %d", booked, want)
	}
	return nil
}
