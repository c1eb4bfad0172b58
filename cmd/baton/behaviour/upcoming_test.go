package behaviour

import (
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/jobs/upcoming"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func (r *rig) coming(from models.Instant, length time.Duration) []upcoming.Entry {
	plan := must(upcoming.Read(r.read(), models.At(r.Store.Now()), upcoming.Query{From: from, To: from.Add(length), Zone: time.UTC}))
	return must(plan.List(models.Paging{})).Items
}

// comingAfter is how long after a time each run of the next six hours starts.
func (r *rig) comingAfter(from models.Instant) (after []time.Duration) {
	for _, e := range r.coming(from, 6*time.Hour) {
		after = append(after, e.At.Sub(from))
	}
	return after
}

func TestUpcomingSlotsAreThoseThatThenRun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(stamp))
		s := r.arm("0 */2 * * *", func(s *settings) { s.MaxRuns = 4 })
		first := s.NextRunAt
		r.await(r.pass(s, 0), status.RunSucceeded)
		r.same("what is left of max_runs", len(r.coming(first, 48*time.Hour)), 3)

		must(r.Control.CancelJob(r.ctx, admin, r.reread(s).NextJobID))
		r.same("without the cancelled slot", r.comingAfter(first), "[4h0m0s]")
		must(r.edit(s, func(s *settings) { s.Cron = hourly }))
		r.same("with it in the midst of a new rule", r.comingAfter(first), "[1h0m0s 3h0m0s 4h0m0s]")

		must(r.Control.PauseProcess(r.ctx, admin, process))
		r.same("while paused", r.comingAfter(first), "[]")
		must(r.Control.UnpauseProcess(r.ctx, admin, process))
		r.same("runs after looking", len(r.runs()), 1)
		for _, e := range r.coming(first, 48*time.Hour) {
			r.same("the armed slot", r.reread(s).NextRunAt, e.At)
			r.await(r.pass(s, 0), status.RunSucceeded)
		}
		r.same("at the end", []any{len(r.runs()), r.reread(s).NextRunAt == 0, len(r.coming(first, 48*time.Hour))}, "[4 true 0]")
	})
}

func (r *rig) took(origin status.Origin, outcome status.Run, minutes ...int) {
	check(r.Store.Write(r.ctx, func(tx *models.Tx) error {
		for _, m := range minutes {
			check(tx.AddRun(models.Run{
				ID: models.NewID(), JobID: models.NewID(), Process: process, Origin: origin, Status: outcome,
				StartedAt: tx.Now().Add(-time.Duration(m) * time.Minute), FinishedAt: tx.Now(),
			}))
		}
		return nil
	}))
}

func TestACycleIsProjectedByItsPeriodAndItsMedianDuration(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(90), steps(`{id: nap, wait: 1h}`))
		due := models.At(r.Store.Now()).Add(time.Hour)
		job := must(r.request(control.JobRequest{RunAt: due.Time()}))
		r.same("before any run", r.comingAfter(due), "[0s 1h30m0s 3h0m0s 4h30m0s]")
		r.took(status.FromManual, status.RunFailed, 10)
		r.same("by a failed run, if there is no other", r.comingAfter(due)[1], 100*time.Minute)

		for range upcoming.RecentRuns {
			r.took(status.FromManual, status.RunSucceeded, 500)
		}
		r.took(status.FromCycle, status.RunSucceeded, 20, 20, 20, 20, 20, 20, 20, 20, 40, 40, 40, 40, 40, 40, 40, 900)
		r.took(status.FromCycle, status.RunFailed, 1, 1, 1, 1)
		r.took(status.FromTest, status.RunSucceeded, 1, 1)
		r.took(status.FromResume, status.RunSucceeded, 1, 1)
		r.took(status.FromSchedule, status.RunSkipped, 1, 1)
		r.same("by the median of recent real runs", r.comingAfter(due), "[0s 2h0m0s 4h0m0s]")
		both := r.coming(due, 3*time.Hour)
		r.same("estimates", []bool{both[0].Estimated(), both[1].Estimated()}, "[false true]")

		r.travelTo(due)
		run := r.await(job, status.RunWaiting)
		r.same("from a run that waits", r.comingAfter(run.WakeAt), "[1h30m0s 3h30m0s 5h30m0s]")
		r.same("an estimate", r.coming(due, 3*time.Hour)[0].Estimated(), true)
		must(r.Control.PauseProcess(r.ctx, admin, process))
		r.same("while paused", r.comingAfter(due), "[]")
		r.travelTo(run.WakeAt)
		r.await(job, status.RunSucceeded)
		r.same("with its job held", r.comingAfter(due), "[]")
	})
}
