package api

import (
	"context"
	"time"

	"github.com/baton/baton/jobs/upcoming"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/timing"
)

// Upcoming is a run to come or, with a count above 1, several of one schedule, one cycle, or one process's jobs.
type Upcoming struct {
	Process      string        `json:"process"`
	At           *string       `json:"at" format:"date-time"`
	DurationMS   int64         `json:"duration_ms" doc:"The median of the process's recent runs; 0 until it has run"`
	Estimated    bool          `json:"estimated" doc:"Whether the time depends on how long a cycle's earlier runs take"`
	Overlaps     bool          `json:"overlaps" doc:"Whether another run is expected to be under way during it. A summary is compared only with itself"`
	OverlapsWith []string      `json:"overlaps_with" nullable:"false" doc:"The processes of up to three such runs"`
	Count        int           `json:"count" doc:"How many runs it stands for. Over 50 in a day are summarised in one entry"`
	LastAt       *string       `json:"last_at" format:"date-time" doc:"When the last of them starts"`
	Kind         upcoming.Kind `json:"kind" enum:"schedule,cycle,job"`
	ScheduleID   string        `json:"schedule_id"`
	CycleID      string        `json:"cycle_id"`
}

func upcomingOf(e upcoming.Entry, overlaps []*upcoming.Series) Upcoming {
	u := Upcoming{
		Process: e.Process, At: timeOf(e.At), DurationMS: e.Duration.Milliseconds(), Estimated: e.Estimated(),
		Overlaps: len(overlaps) > 0, OverlapsWith: upcoming.ProcessesOf(overlaps), Count: e.Count, LastAt: timeOf(e.Last()), Kind: e.Kind,
	}
	if e.Kind == upcoming.Cycle {
		u.CycleID = e.ID.String()
	} else {
		u.ScheduleID = e.ID.String()
	}
	return u
}

type upcomingQuery struct {
	From     string `query:"from" doc:"A time with its zone, or a date; now if absent"`
	To       string `query:"to" doc:"The same, and not itself included; 31 days after from if absent, and at most 366"`
	Timezone string `query:"timezone" doc:"The IANA zone of dates, and of the days that are summarised; UTC if absent"`
	Process  string `query:"process"`
	Paging
}

func (in *upcomingQuery) query() (q upcoming.Query, err error) {
	q.Process = in.Process
	if q.Zone, err = timing.LoadZone(in.Timezone); err != nil {
		return q, err
	}
	if q.From, err = rangeEnd("from", in.From, q.Zone); err != nil {
		return q, err
	}
	q.To, err = rangeEnd("to", in.To, q.Zone)
	return q, err
}

// rangeEnd is 0 only for no text.
func rangeEnd(name, text string, zone *time.Location) (models.Instant, error) {
	if text == "" {
		return 0, nil
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return max(upcoming.StartOf(date, zone), 1), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0, fault.Errorf(fault.Invalid, "%s is %.100q; it must be a date, or a time with its zone, such as 2027-01-31T09:00:00Z, with any + written %%2B", name, text)
	}
	return max(models.NotBefore(at), 1), nil
}

func (s *server) upcomingRoutes() {
	handle(s, route{at: "GET /upcoming", role: accounts.Viewer, id: "listUpcoming", summary: "List the runs to come, soonest first"}, s.listUpcoming)
}

func (s *server) listUpcoming(ctx context.Context, in *upcomingQuery) (none List[Upcoming], err error) {
	read := s.Store.Read(ctx)
	if err := checkProcess(read, in.Process); err != nil {
		return none, err
	}
	query, err := in.query()
	if err != nil {
		return none, err
	}
	plan, err := upcoming.Read(read, s.now(), query)
	if err != nil {
		return none, err
	}
	page, err := plan.List(in.paging())
	return listOf(page, func(e upcoming.Entry) Upcoming { return upcomingOf(e, plan.Overlaps(e)) }), err
}
