package database

import (
	"testing"
	"time"
)

func TestTheClockFollowsTheDatabaseAndIgnoresSlowAnswers(t *testing.T) {
	var c clock
	here := time.Now()
	there := here.Add(-time.Hour)
	offset := func() time.Duration { return c.last.Load().at(here).Sub(here) }
	for _, step := range []struct {
		name                   string
		there, asked, answered time.Duration
		want                   time.Duration
	}{
		{"a first reading counts from its answer", 0, 0, 4 * time.Millisecond, -4 * time.Millisecond},
		{"a quicker one is closer", time.Second, time.Second, time.Second + time.Millisecond, -time.Millisecond},
		{"a slow one changes nothing", 2 * time.Second, 2 * time.Second, 3 * time.Second, -time.Millisecond},
		{"the database's clock is put forward", time.Minute, 4 * time.Second, 4 * time.Second, 56 * time.Second},
		{"and back", 5 * time.Second, 5 * time.Second, 5 * time.Second, 0},
	} {
		c.observe(there.Add(step.there), here.Add(step.asked), here.Add(step.answered))
		if got := offset() + time.Hour; got != step.want {
			t.Errorf("%s: off by %s, want %s", step.name, got, step.want)
		}
	}
}
