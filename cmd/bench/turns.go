package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"
)

// contest is a workload that Baton and the peers take in turns.
type contest struct {
	// workload is its name to the peers' driver.
	workload string
	n        int
	unit     string
	// file is the process that Baton runs, and measure times it and checks what was recorded.
	file    string
	measure func(context.Context, subject) (time.Duration, error)
}

type contender struct {
	name    string
	n       int
	measure func() (time.Duration, error)
	rates   []float64 // one for each round
}

// inTurns compares Baton in each mode with the peers.
func (b *bench) inTurns(ctx context.Context, title string, c contest) (table, error) {
	var field []*contender
	for _, mode := range b.modes {
		field = append(field, &contender{name: batonName(mode), n: c.n, measure: func() (took time.Duration, err error) {
			err = b.withBaton(ctx, mode, c.file, func(ctx context.Context, s subject) (err error) {
				if took, err = c.measure(ctx, s); err != nil {
					return err
				}
				return b.office.verify(ctx, c.n)
			})
			return took, err
		}})
	}
	for _, peer := range b.peers {
		field = append(field, &contender{name: peerName(peer), n: c.n, measure: func() (time.Duration, error) {
			return b.timePeer(ctx, peer, c.workload, c.n)
		}})
	}
	if err := b.takeTurns(c.workload, c.unit, field); err != nil {
		return table{}, err
	}
	return standings(b.medianOf(title), c.unit, field, field[len(b.modes):]), nil
}

// takeTurns gives every contender one turn in each round, because a machine's speed drifts.
func (b *bench) takeTurns(workload, unit string, field []*contender) error {
	for round := range b.rounds {
		for _, c := range field {
			took, err := c.measure()
			if err != nil {
				return err
			}
			rate := float64(c.n) / took.Seconds()
			log.Printf("%s, round %d: %s: %.0f %s", workload, round+1, c.name, rate, unit)
			c.rates = append(c.rates, rate)
		}
	}
	return nil
}

func (b *bench) medianOf(title string) string {
	return fmt.Sprintf("%s; median of %d", title, b.rounds)
}

// rate is the median of the rounds.
func (c *contender) rate() string { return fmt.Sprintf("%.0f", median(c.rates)) }

// against compares the rates round by round, and gives the median ratio.
func (c *contender) against(other *contender) string {
	ratios := make([]float64, len(c.rates))
	for round, rate := range c.rates {
		ratios[round] = rate / other.rates[round]
	}
	return fmt.Sprintf("%.2fx", median(ratios))
}

// standings compares each engine with each peer.
func standings(title, unit string, field, peers []*contender) table {
	t := table{title: title, header: []string{"Engine", unit, "Slowest round", "Fastest round"}}
	for _, peer := range peers {
		t.header = append(t.header, "Against "+peer.name)
	}
	for _, engine := range field {
		row := []string{engine.name}
		for _, rate := range []float64{median(engine.rates), slices.Min(engine.rates), slices.Max(engine.rates)} {
			row = append(row, fmt.Sprintf("%.0f", rate))
		}
		for _, peer := range peers {
			row = append(row, engine.against(peer))
		}
		t.rows = append(t.rows, row)
	}
	return t
}
