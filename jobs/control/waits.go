package control

import (
	"slices"
	"strings"

	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
)

// waitSample is how many delayed records are read at a time, so that a run of millions costs no more to look at.
const waitSample = 500

// Wait is a group of a run's delayed records whose notes begin alike.
type Wait struct {
	// Reason is the note up to its colon, such as "Waiting for approval". Detail is the rest of the first record's.
	Reason, Detail string
	// Records is 0 if only before or after waits. With Sampled there may be more.
	Records int
	Sampled bool
	// Until is when the first of them goes on by itself; 0 if none does.
	Until models.Instant
}

// Approval reports whether the records wait for a person's answer.
func (w Wait) Approval() bool { return w.Reason == models.AwaitsApproval }

// Limited reports whether the records wait for a spend limit, so that UnpauseRun tries them at once.
func (w Wait) Limited() bool { return w.Reason == spend.Waiting }

// Held reports whether the records wait for their process to be unpaused.
func (w Wait) Held() bool { return w.Reason == spend.Held }

// Waits says what an unfinished run's delayed records wait for, soonest first. Of a large
// run it reads those due first, those due as a spend limit lifts, and those with no time.
func Waits(r models.Reader, run models.Run, now models.Instant) (waits []Wait, err error) {
	if run.Status.Finished() {
		return nil, nil
	}
	delayed, sampled, err := sampleDelayed(r, run.ID, now)
	for _, record := range delayed {
		reason, detail, _ := strings.Cut(record.Note, ": ")
		i := slices.IndexFunc(waits, func(w Wait) bool { return w.Reason == reason })
		if i < 0 {
			i, waits = len(waits), append(waits, Wait{Reason: reason, Detail: detail, Sampled: sampled})
			if record.WakeAt != models.Never {
				waits[i].Until = record.WakeAt
			}
		}
		if record.Index >= 0 {
			waits[i].Records++
		}
	}
	return waits, err
}

func sampleDelayed(r models.Reader, run models.ID, now models.Instant) (delayed []models.Record, sampled bool, err error) {
	if delayed, err = r.DelayedFrom(run, 0, waitSample); err != nil || len(delayed) < waitSample {
		return delayed, false, err
	}
	standing, err := spend.Read(r, now, 1)
	if err != nil {
		return nil, false, err
	}
	for _, from := range []models.Instant{standing.Day.End, models.Never} {
		more, err := r.DelayedFrom(run, max(from, delayed[len(delayed)-1].WakeAt+1), waitSample)
		if err != nil {
			return nil, false, err
		}
		delayed = append(delayed, more...)
	}
	return delayed, true, nil
}
