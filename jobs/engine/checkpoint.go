package engine

import (
	"fmt"

	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
)

// checkpoint is the news of one record, which commits as a whole.
type checkpoint struct {
	owner   *owner
	index   int
	key     string
	results []models.StepResult
	log     []models.LogEntry
	// state is the record's new state; zero when it has not changed.
	state models.RecordState
	// effects are what else commits with the results, such as a child's job; effectBytes is their size.
	effects     []func(*models.Tx) error
	effectBytes int
	// booking asks for the cost of the record's next attempt; booked says that it was decided on.
	booking *spend.Booking
	booked  bool
	// doom is set when the record's error fails the whole run.
	doom string
	// awaited says that the record must wait for the commit, mostly because losing it would repeat something.
	awaited bool
	// settled, when someone waits, gets whether the record may go on.
	settled chan bool
	// rejections counts how often the store has refused it.
	rejections int
}

func (o *owner) newCheckpoint(record models.Record) *checkpoint {
	return &checkpoint{owner: o, index: record.Index, key: record.Key}
}

func (c *checkpoint) empty() bool {
	return len(c.results) == 0 && len(c.log) == 0 && c.state.Status == "" && c.booking == nil
}

func (c *checkpoint) size() (bytes int) {
	for _, result := range c.results {
		bytes += result.Size()
	}
	return bytes + c.effectBytes
}

// reject turns a checkpoint that can never be written into the failure of its
// record: first without its outputs, so that what ran is still known, and then bare.
// It reports whether there was anything left to give up.
func (c *checkpoint) reject(err error) bool {
	c.rejections++
	c.effects, c.booking = nil, nil
	c.state, c.log = failedState(fmt.Errorf("storing the results: %w", err)), nil
	for i := range c.results {
		c.results[i].Output, c.results[i].Sealed = nil, nil
	}
	if c.rejections > 1 {
		c.results = nil
	}
	return c.rejections <= 2
}

// wait reports whether the record may go on, once that is known.
func (c *checkpoint) wait() bool { return c == nil || c.settled == nil || <-c.settled }

func (c *checkpoint) settle(stored bool) {
	if c.settled != nil {
		c.settled <- stored && c.rejections == 0
	}
	c.owner.uncommitted.Done()
}
