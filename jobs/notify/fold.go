package notify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

const (
	// A trouble tells of newsAllowed new causes at once in each newsWindow. Errors that quote each record would otherwise never fold.
	newsAllowed = 5
	newsWindow  = time.Hour
	knownCauses = 200
)

// pausesOf gives the growing pauses between a trouble's notices. They are short where each repeat waits for a person of its own accord.
func pausesOf(kind status.Event) []time.Duration {
	switch kind {
	case status.EventApprovalRequested, status.EventPaused, status.EventCycleStopped:
		return []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute}
	default:
		return []time.Duration{5 * time.Minute, time.Hour, 6 * time.Hour, 24 * time.Hour}
	}
}

func nth(pauses []time.Duration, n int) time.Duration { return pauses[min(n, len(pauses)-1)] }

// endsWithSuccess reports whether an event is one that a later run can show to be over.
func endsWithSuccess(facts models.Facts) bool {
	return facts.Failed || slices.Contains(lastingEvents(), facts.Kind)
}

func lastingEvents() []status.Event {
	return []status.Event{status.EventFailed, status.EventPartial, status.EventRetryScheduled, status.EventStalled, status.EventSlotMissed}
}

// item is one or more events on their way into a trouble.
type item struct {
	models.Facts
	// approver is set for the copy of an approval that goes into one approver's own trouble.
	approver string
}

func (i item) topic() string {
	switch {
	case i.approver != "":
		return "approver " + mailLane(i.approver)
	case i.Failed:
		return "failed " + string(i.Kind)
	default:
		return string(i.Kind)
	}
}

// merge makes one item of the events that are alike, so that even a first notice has their count.
func merge(events []models.Event) (items []item) {
	places := map[string]int{}
	for _, event := range events {
		for _, approver := range append([]string{""}, event.Facts.Approvers...) {
			next := item{event.Facts, approver}
			next.Approvers = nil
			key := next.topic() + " " + strings.Join(next.Causes, " ")
			if at, seen := places[key]; seen {
				next.Count, next.Since = next.Count+items[at].Count, cmp.Or(items[at].Since, items[at].At)
				items[at] = next
			} else {
				places[key], items = len(items), append(items, next)
			}
		}
	}
	return items
}

// fold adds an item to its trouble, and works out when that is to be told.
func fold(t *models.Trouble, next item, now models.Instant) {
	c, pauses := &t.Course, pausesOf(next.Kind)
	if next.At > t.LastAt.Add(slices.Max(pauses)) {
		c.Pauses, c.Recoveries = 0, 0
	}
	if c.Total == 0 {
		c.Since = cmp.Or(next.Since, next.At)
	}
	t.LastAt, t.Unresolved = max(t.LastAt, next.At), endsWithSuccess(next.Facts)
	c.Approver, c.Untold, c.Total = next.approver, c.Untold+next.Count, c.Total+next.Count

	due, news := max(now, c.QuietUntil), learn(c, next.Causes)
	if news {
		if now >= c.NewsSince.Add(newsWindow) {
			c.News, c.NewsSince = 0, now
		}
		if c.News++; c.News <= newsAllowed {
			due = now
		}
		due = min(due, c.NewsSince.Add(newsWindow))
	}
	if news || !c.Fresh {
		c.Latest, c.Fresh = next.Facts, news
	}
	t.DueAt = min(t.DueAt, due)
}

// learn notes causes, and reports whether any is new.
func learn(c *models.Course, causes []string) (news bool) {
	for _, cause := range causes {
		if !slices.Contains(c.Causes, cause) {
			c.Causes, news = append(c.Causes, cause), true
		}
	}
	c.Causes = c.Causes[max(0, len(c.Causes)-knownCauses):]
	return news
}

// told notes that a trouble has nothing more to tell. A pause follows only if someone was there to hear it.
func told(t *models.Trouble, now models.Instant, heard []string) {
	c := &t.Course
	t.DueAt, c.Untold, c.Fresh = models.Never, 0, false
	if len(heard) > 0 && now >= c.QuietUntil {
		c.QuietUntil = now.Add(nth(pausesOf(c.Latest.Kind), c.Pauses))
		c.Pauses++
	}
	if t.Unresolved {
		c.Heard = slices.Compact(slices.Sorted(slices.Values(append(c.Heard, heard...))))
	}
}

// calmAt is when a trouble may be called over. One that keeps coming back must stay away for longer each
// time. A relapse is always told at once, so this is what keeps a process that flaps from flooding anyone.
func calmAt(t models.Trouble) models.Instant {
	if t.Course.Recoveries == 0 {
		return t.LastAt
	}
	return t.LastAt.Add(nth(pausesOf(status.EventFailed), t.Course.Recoveries-1))
}

// resolve ends a trouble, so that its next event is news.
func resolve(t *models.Trouble) {
	t.DueAt, t.Unresolved, t.Course = models.Never, false, models.Course{Recoveries: t.Course.Recoveries + 1}
}
