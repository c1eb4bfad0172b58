package main

import (
	"context"
	"fmt"
	"log"
)

// memory measures the most that the server holds over one long batch.
func memory(ctx context.Context, b *bench, n int) (table, error) {
	t := table{
		title:  fmt.Sprintf("Memory: the server's peak resident size over a run of %d records", n),
		header: []string{"Engine", "Before the run, MB", "Peak, MB", "records/s"},
	}
	for _, mode := range b.modes {
		log.Printf("memory: %s", batonName(mode))
		err := b.withBaton(ctx, mode, b.batchFile(n), func(ctx context.Context, s subject) error {
			before, err := s.server.PeakRSS()
			if err != nil {
				return err
			}
			run, took, err := b.runBatch(ctx, s, n, nil)
			if err != nil {
				return err
			}
			peak, err := s.server.PeakRSS()
			if err != nil {
				return err
			}
			rate := fmt.Sprintf("%.0f", float64(n)/took.Seconds())
			t.rows = append(t.rows, []string{batonName(mode), megabytes(before), megabytes(peak), rate})
			return b.verifyBatch(ctx, s, run, n)
		})
		if err != nil {
			return table{}, err
		}
	}
	return t, nil
}
