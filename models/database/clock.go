package database

import (
	"sync/atomic"
	"time"
)

// clock follows the database's time by the local monotonic clock, so a worker
// whose own clock is wrong starts nothing early and judges leases like the rest.
type clock struct{ last atomic.Pointer[reading] }

type reading struct{ there, here time.Time }

func (r *reading) at(here time.Time) time.Time { return r.there.Add(here.Sub(r.here)) }

// Now is never ahead of the database, bar the drift since the last reading.
func (c *clock) Now() time.Time { return c.last.Load().at(time.Now()) }

// observe takes a reading that the database made between asked and answered. It
// replaces the last only if it contradicts it, so a slow answer does no harm.
func (c *clock) observe(there, asked, answered time.Time) {
	if last := c.last.Load(); last == nil || last.at(answered).Before(there) || last.at(asked).After(there) {
		c.last.Store(&reading{there, answered})
	}
}
