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
	measure func() (time.Duration, error)
	rates   []float64 // one for each round
}

// inTurns gives every engine one turn in each round, because a machine's speed drifts.
func (b *bench) inTurns(ctx context.Context, title string, c contest) (table, error) {
	var field []*contender
	for _, mode := range b.modes {
		field = append(field, &contender{name: batonName(mode), measure: func() (took time.Duration, err error) {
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
		field = append(field, &contender{name: peerName(peer), measure: func() (time.Duration, error) {
			return b.timePeer(ctx, peer, c.workload, c.n)
		}})
	}
	for round := range b.rounds {
		for _, engine := range field {
			took, err := engine.measure()
			if err != nil {
				return table{}, err
			}
			rate := float64(c.n) / took.Seconds()
			log.Printf("%s, round %d: %s: %.0f %s", c.workload, round+1, engine.name, rate, c.unit)
			engine.rates = append(engine.rates, rate)
		}
	}
	title = fmt.Sprintf("%s; median of %d", title, b.rounds)
	return standings(title, c.unit, field, field[len(b.modes):]), nil
}

// standings compares each engine with each peer round by round, and shows the median ratio.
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
			ratios := make([]float64, len(engine.rates))
			for round, rate := range engine.rates {
				ratios[round] = rate / peer.rates[round]
			}
			row = append(row, fmt.Sprintf("%.2fx", median(ratios)))
		}
		t.rows = append(t.rows, row)
	}
	return t
}
