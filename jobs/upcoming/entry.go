package upcoming

import (
	"iter"
	"slices"

	"github.com/baton/baton/models"
)

const (
	// MaxListed is the most runs of one series in a day that are listed one by one: every half hour, on a day of 25 hours.
	MaxListed = 50
	// MaxOverlaps is the most series that an entry is said to overlap.
	MaxOverlaps = 3
)

// Entry is some runs of one series on one day: those that start at one time, or all of them.
type Entry struct {
	*Series
	Day Day
	// At is when the first starts.
	At    models.Instant
	Count int
	// Summary says that these are too many to list.
	Summary bool
}

// Last is when the last of the runs starts.
func (e Entry) Last() models.Instant {
	if e.Count == 1 {
		return e.At
	}
	return nth(e.starts, e.At, e.Day.To, e.Count)
}

// Estimated reports whether the times depend on how long earlier runs will take.
func (e Entry) Estimated() bool { return e.At > e.certain || e.Count > 1 && e.certain != models.Never }

// Each splits an entry by the times at which its runs start. It leaves a summary whole.
func (e Entry) Each() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if e.Summary || e.Count == 1 {
			yield(e)
			return
		}
		for at, left := e.At, e.Count; left > 0; at = e.next(at + 1) {
			part := e.at(e.Day, at)
			if left -= part.Count; !yield(part) {
				return
			}
		}
	}
}

func (s *Series) at(day Day, at models.Instant) Entry {
	if s.Kind == Job {
		return Entry{Series: s, Day: day, At: at, Count: s.count(at, at+1)}
	}
	return Entry{Series: s, Day: day, At: at, Count: 1}
}

// on is all the runs of a day. Its Count may be 0.
func (s *Series) on(day Day) Entry {
	if s.counted.Series == nil || s.counted.Day.From != day.From || s.counted.Day.To != day.To {
		s.counted = Entry{Series: s, Day: day, At: s.next(day.From)}
		if s.counted.At < day.To {
			s.counted.Count = s.count(day.From, day.To)
			s.counted.Summary = s.counted.Count > MaxListed
		}
	}
	return s.counted
}

// On gives an entry for each series with runs on a day. The rarest come first, so that routine does not crowd them out.
func (p *Plan) On(day Day) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, s := range p.listed {
			if e := s.on(day); e.Count > 0 && !yield(e) {
				return
			}
		}
	}
}

// Overlaps returns up to MaxOverlaps series with a run that is expected to be under way during one of an entry's.
// Its own comes first, if it is among them. Asking in the order of time is quickest.
//
// A summarised series is always under way or about to be, so it would mark everything. It is
// therefore compared only with itself: it overlaps if its runs last longer than the mean gap between them.
func (p *Plan) Overlaps(e Entry) (with []*Series) {
	if e.Summary {
		if models.Instant(e.Count-1) > (e.Last()-e.At)/e.length() {
			with = append(with, e.Series)
		}
		return with
	}
	var starts instants
	for run := range e.Each() {
		if starts = append(starts, run.At); with == nil && e.count(run.At-e.length()+1, run.At+e.length()) > 1 {
			with = append(with, e.Series)
		}
	}
	for _, other := range p.all {
		if other != e.Series && other.meets(starts, e.length()) && !other.on(e.Day).Summary {
			if with = append(with, other); len(with) == MaxOverlaps {
				break
			}
		}
	}
	return with
}

// meets reports whether one of the series' runs is under way during one of some others.
func (s *Series) meets(starts instants, length models.Instant) bool {
	for _, at := range starts {
		if s.next(at-s.length()+1) < at+length {
			return true
		}
	}
	return false
}

// ProcessesOf names the processes of some series, each once.
func ProcessesOf(series []*Series) []string {
	names := []string{}
	for _, s := range series {
		if !slices.Contains(names, s.Process) {
			names = append(names, s.Process)
		}
	}
	return names
}
