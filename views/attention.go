package views

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Concern is an entry of Needs attention: what is wrong, why, and what mends it.
type Concern struct {
	// Key keeps the entry in place through a live refresh.
	Key        string
	Tone, Icon string
	// Process is empty for a concern about Baton itself.
	Process  string
	Headline string
	Cause    string
	Since    models.Instant
	// RunID is the run to look at and to requeue.
	RunID models.ID
	// Paused says that the run is to be unpaused instead.
	Paused bool
	// CycleID is the stopped cycle to dismiss.
	CycleID models.ID
	// Parallel sends the reader to the process's jobs.
	Parallel bool
}

// Health is what Needs attention is worked out from.
type Health struct {
	Workers      int
	Cycles       []models.Cycle
	LastOutcomes []models.Run
	Paused       []models.Run
}

// Concerns lists what needs attention, gravest first.
func (h Health) Concerns() []Concern {
	var concerns []Concern
	if h.Workers == 0 {
		concerns = append(concerns, Concern{
			Key: "workers", Tone: "bad", Icon: "alert", Headline: "No worker is running",
			Cause: `No job can start. Start "baton worker", or "baton serve" without --no-worker. Jobs that are due wait until then.`,
		})
	}
	live, liveOf := map[models.ID]bool{}, map[string]int{}
	for _, cycle := range h.Cycles {
		if cycle.Live() {
			live[cycle.ID] = true
			if liveOf[cycle.Process]++; liveOf[cycle.Process] == 2 {
				concerns = append(concerns, Concern{Key: "parallel-" + cycle.Process, Tone: "warn", Icon: "fork", Process: cycle.Process, Parallel: true})
			}
		} else if cycle.Failed {
			concerns = append(concerns, Concern{
				Key: cycle.ID.String(), Tone: "bad", Icon: "cross", Process: cycle.Process, Headline: "Cycle stopped, so there is no next run",
				Cause: cycle.Reason, Since: cycle.StoppedAt, RunID: cycle.RunID, CycleID: cycle.ID,
			})
		}
	}
	for i, concern := range concerns {
		if concern.Parallel {
			concerns[i].Headline = fmt.Sprintf("%d parallel cycles", liveOf[concern.Process])
			concerns[i].Cause = "Each schedules its own next run, so records may be handled more than once. Cancel a cycle's job to stop it."
		}
	}
	for _, run := range h.LastOutcomes {
		// A failure that stopped a cycle is listed above, until someone dismisses it.
		stoppedCycle := run.Status == status.RunFailed && !run.CycleID.IsZero() && !live[run.CycleID]
		if headline := troubleOf(run); headline != "" && !stoppedCycle && run.MendJobID.IsZero() {
			l := lookOf(string(run.Status))
			concerns = append(concerns, Concern{
				Key: "last-" + run.Process, Tone: l.Tone, Icon: l.Icon, Process: run.Process, Headline: headline,
				Cause: run.Error, Since: run.FinishedAt, RunID: run.ID,
			})
		}
	}
	for _, run := range h.Paused {
		concerns = append(concerns, Concern{
			Key: run.ID.String(), Tone: "warn", Icon: "paused", Process: run.Process, Headline: "A run is paused",
			Cause: cmp.Or(run.Error, "Paused by "+run.HaltedBy+"."), Since: run.StartedAt, RunID: run.ID, Paused: true,
		})
	}
	slices.SortStableFunc(concerns, func(a, b Concern) int { return cmp.Compare(a.rank(), b.rank()) })
	return concerns
}

func (c Concern) rank() int { return slices.Index([]string{"bad", "warn"}, c.Tone) }

func troubleOf(run models.Run) string {
	switch run.Status {
	case status.RunFailed:
		return "Last run failed"
	case status.RunPartial:
		return "Last run was partial"
	default:
		return ""
	}
}
