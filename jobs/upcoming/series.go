package upcoming

import (
	"slices"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/timing"
)

// Kind is what a run comes from.
type Kind string

// The kinds. A process's one-off jobs are one series.
const (
	Schedule Kind = "schedule"
	Cycle    Kind = "cycle"
	Job      Kind = "job"
)

// Series is the runs to come of one schedule, one cycle, or one process's jobs.
type Series struct {
	Kind Kind
	// ID is that of the schedule or cycle.
	ID      models.ID
	Process string
	// Duration is the process's median; 0 until it has run.
	Duration time.Duration
	// Description, Timezone and SkipOverlap are a schedule's, and Period is a cycle's.
	Description, Timezone string
	SkipOverlap           bool
	Period                time.Duration

	starts
	// certain is the last time at which a start is not an estimate.
	certain models.Instant
	// total and first are those within the range.
	total int
	first models.Instant
	// known is the last answer of next. It holds from asked up to itself, which saves most searches.
	asked, known models.Instant
	// counted is the last answer of on.
	counted Entry
}

// starts is when some runs start.
type starts interface {
	// soonest is the first start at or after a time, or models.Never.
	soonest(from models.Instant) models.Instant
	// count counts the starts from one time up to, but not at, another.
	count(from, to models.Instant) int
}

func (s *Series) next(from models.Instant) models.Instant {
	if from < s.asked || from > s.known {
		s.asked, s.known = from, s.soonest(from)
	}
	return s.known
}

// length is how long a run is taken to last. Runs that start together overlap, however short they are.
func (s *Series) length() models.Instant { return models.Instant(max(s.Duration.Milliseconds(), 1)) }

// nth is the nth start from one time, which must come before another.
func nth(s starts, from, to models.Instant, n int) models.Instant {
	return earliest(from, to, func(at models.Instant) bool { return s.count(from, at+1) >= n })
}

// slots are those of a schedule. StartsAt and EndsAt are narrowed to the slots that it has left.
type slots struct {
	rule *timing.Rule
	models.ScheduleSettings
	cancelled instants
}

func (s *slots) soonest(from models.Instant) models.Instant {
	for slot := schedules.SlotAfter(s.rule, s.ScheduleSettings, from-1); slot != 0; slot = schedules.SlotAfter(s.rule, s.ScheduleSettings, slot) {
		if s.cancelled.soonest(slot) != slot {
			return slot
		}
	}
	return models.Never
}

func (s *slots) count(from, to models.Instant) int {
	if from = max(from, s.StartsAt); s.EndsAt != 0 {
		to = min(to, s.EndsAt+1)
	}
	if from >= to {
		return 0
	}
	return s.rule.Count((from-1).Time(), (to-1).Time()) - s.cancelled.count(from, to)
}

// beat is a first start, and then one after every gap.
type beat struct{ first, gap models.Instant }

func (b beat) before(at models.Instant) models.Instant { return max(at-b.first+b.gap-1, 0) / b.gap }

func (b beat) soonest(from models.Instant) models.Instant { return b.first + b.before(from)*b.gap }

func (b beat) count(from, to models.Instant) int { return int(b.before(to) - b.before(from)) }

// instants are starts in order, several of which may be equal.
type instants []models.Instant

func (s instants) before(at models.Instant) int {
	n, _ := slices.BinarySearch(s, at)
	return n
}

func (s instants) soonest(from models.Instant) models.Instant {
	if n := s.before(from); n < len(s) {
		return s[n]
	}
	return models.Never
}

func (s instants) count(from, to models.Instant) int { return s.before(to) - s.before(from) }
