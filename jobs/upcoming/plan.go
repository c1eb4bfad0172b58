// Package upcoming works out which runs are to come: the slots of schedules, scheduled
// jobs, and cycles projected ahead. It only reads. Runs are counted and found by
// arithmetic, so the work follows what is shown, not how many runs there are.
package upcoming

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

const (
	// DefaultDays is the length of a range that has no end given.
	DefaultDays = 31
	// MaxDays is the longest range.
	MaxDays = 366
	// MaxYears is how far from now a range may start.
	MaxYears = 100

	firstYear = 2000
	fullDay   = 24 * time.Hour
)

// Query asks for the runs that start from one time up to, but not at, another.
type Query struct {
	// From is now when 0, and To is DefaultDays later.
	From, To models.Instant
	// Zone decides where days end.
	Zone *time.Location
	// Process narrows what is listed. Overlaps are still those with all processes.
	Process string
}

// Plan is the runs to come within a range. It is for one goroutine.
type Plan struct {
	// Days covers the range.
	Days []Day
	// Processes are all that there are, by name.
	Processes []models.Process
	all       []*Series
	// listed are those of the query's process, the rarest first.
	listed []*Series
}

// Day is as much of one date as lies within the range.
type Day struct {
	// Date is midnight in UTC, where every day has 24 hours.
	Date     time.Time
	From, To models.Instant
}

// DateOf is the date that a time has in a zone, as midnight in UTC.
func DateOf(at models.Instant, zone *time.Location) time.Time {
	year, month, day := at.Time().In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// StartOf is when a date begins in a zone. It searches, as the clocks may skip or repeat that midnight.
func StartOf(date time.Time, zone *time.Location) models.Instant {
	return earliest(models.At(date).Add(-fullDay), models.At(date).Add(fullDay), func(at models.Instant) bool { return !DateOf(at, zone).Before(date) })
}

// earliest is the first time, from one up to another, from which on a condition holds.
func earliest(from, to models.Instant, holds func(models.Instant) bool) models.Instant {
	return from + models.Instant(sort.Search(int(to-from), func(i int) bool { return holds(from + models.Instant(i)) }))
}

// Read makes a plan from the store as it is now.
func Read(r models.Reader, now models.Instant, q Query) (*Plan, error) {
	q.From = cmp.Or(q.From, now)
	q.To = cmp.Or(q.To, q.From.Add(DefaultDays*fullDay))
	switch {
	case q.From.Time().Year() < firstYear || q.From.Time().After(now.Time().AddDate(MaxYears, 0, 0)):
		return nil, fault.Errorf(fault.Invalid, "upcoming runs are shown from the year %d to %d years from now", firstYear, MaxYears)
	case q.To < q.From:
		return nil, fault.Errorf(fault.Invalid, "to, %s, is before from, %s", q.To, q.From)
	case q.To > q.From.Add(MaxDays*fullDay):
		return nil, fault.Errorf(fault.Invalid, "the range is over the limit of %d days; ask for it in parts", MaxDays)
	}
	processes, err := r.AllProcesses()
	if err != nil {
		return nil, err
	}
	all, err := gather(r, processes, now, q.To)
	if err != nil {
		return nil, err
	}
	p := newPlan(all, q)
	p.Processes = processes
	return p, nil
}

func newPlan(all []*Series, q Query) *Plan {
	p := &Plan{all: all}
	for _, s := range p.all {
		if q.Process == "" || s.Process == q.Process {
			s.total, s.first = s.count(q.From, q.To), s.next(q.From)
			p.listed = append(p.listed, s)
		}
	}
	slices.SortStableFunc(p.listed, func(a, b *Series) int { return cmp.Or(cmp.Compare(a.total, b.total), cmp.Compare(a.first, b.first)) })
	for from, date := q.From, DateOf(q.From, q.Zone); from < q.To; date = date.AddDate(0, 0, 1) {
		to := min(StartOf(date.AddDate(0, 0, 1), q.Zone), q.To)
		p.Days, from = append(p.Days, Day{date, from, to}), to
	}
	return p
}

// Total counts the runs within the range.
func (p *Plan) Total() (runs int) {
	for _, s := range p.listed {
		runs += s.total
	}
	return runs
}

// NextAfter is when the first run beyond a day starts; 0 if none does.
func (p *Plan) NextAfter(day Day) models.Instant {
	next := models.Never
	for _, s := range p.listed {
		next = min(next, s.next(day.To))
	}
	if next == models.Never {
		return 0
	}
	return next
}
