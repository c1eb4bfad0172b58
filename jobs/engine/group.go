package engine

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/baton/baton/models"
)

// group is the checkpoints of one transaction, run by run in the order that runs are locked in.
type group []*share

// share is one run's part of a group.
type share struct {
	owner       *owner
	checkpoints []*checkpoint
	// tally is the run's counters with these checkpoints counted in.
	tally models.Tally
	models.Ownership
}

func newGroup(checkpoints []*checkpoint) (g group) {
	shares := map[*owner]*share{}
	for _, c := range checkpoints {
		s := shares[c.owner]
		if s == nil {
			s = &share{owner: c.owner, tally: c.owner.tally.Clone()}
			s.tally.Commits++
			shares[c.owner], g = s, append(g, s)
		}
		s.checkpoints = append(s.checkpoints, c)
		s.tally.Doom = cmp.Or(s.tally.Doom, c.doom)
		if c.index >= 0 {
			s.tally.Count(c.state.Status)
		}
		for _, result := range c.results {
			s.tally.Steps[result.Position].Count(result)
		}
	}
	slices.SortFunc(g, func(a, b *share) int { return bytes.Compare(a.owner.run.ID[:], b.owner.run.ID[:]) })
	return g
}

// write leaves out the runs that have a new owner, and writes the rest.
func (g group) write(tx *models.Tx) (err error) {
	var results []models.StepResult
	var log []models.LogEntry
	for _, s := range g {
		s.tally.Frontier = int(s.owner.frontier.Load())
		if s.Ownership, err = tx.SaveTally(s.owner.run.ID, s.owner.run.Claim, s.tally); err != nil {
			return err
		}
		if !s.Owned {
			continue
		}
		states := map[models.RecordState][]int{}
		for _, c := range s.checkpoints {
			results, log = append(results, c.results...), append(log, c.log...)
			if c.state.Status != "" {
				states[c.state] = append(states[c.state], c.index)
			}
		}
		for state, indexes := range states {
			if err := tx.SetRecords(s.owner.run.ID, indexes, state); err != nil {
				return err
			}
		}
	}
	if err := tx.SaveStepResults(results); err != nil {
		return err
	}
	return tx.AddLog(log...)
}

// committed tells each run what the transaction learnt, and then releases its records.
func (g group) committed() {
	for _, s := range g {
		if s.Owned {
			s.owner.tally = s.tally
			s.owner.outputBytes.Store(int64(s.tally.OutputBytes()))
			s.owner.progressed()
			s.owner.heed(s.Halt)
		} else {
			s.owner.halt(errNotOurs)
		}
		for _, c := range s.checkpoints {
			c.settle(s.Owned)
		}
	}
}
