package behaviour

import (
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/timing"
)

type settings = models.ScheduleSettings

const (
	hourly = "0 * * * *"
	stamp  = `{id: send, http: {method: POST, url: OFFICE/send, json: {at: "{{ trigger.timestamp }}"}}}`
)

func ruled(cron string, edits ...func(*settings)) settings {
	s := schedules.Defaults()
	s.Cron = cron
	for _, edit := range edits {
		edit(&s)
	}
	return s
}

// arm adds a schedule, at ten past an hour.
func (r *rig) arm(cron string, edits ...func(*settings)) models.Schedule {
	r.travelTo(models.At(r.Store.Now().Truncate(time.Hour).Add(70 * time.Minute)))
	return must(r.Schedules.Create(r.ctx, admin, process, ruled(cron, edits...)))
}

func (r *rig) travelTo(at models.Instant) { r.travel(at.Time().Sub(r.Store.Now())) }

func (r *rig) reread(s models.Schedule) models.Schedule { return must(r.read().Schedule(s.ID)) }

func (r *rig) edit(s models.Schedule, edit func(*settings)) (models.Schedule, error) {
	return r.Schedules.Update(r.ctx, admin, s.ID, func(s *settings) error { edit(s); return nil })
}

// pass goes to a schedule's next slot, or some time after it, and waits until the slot has been dealt with.
func (r *rig) pass(s models.Schedule, late time.Duration) models.Job {
	r.t.Helper()
	s = r.reread(s)
	r.travelTo(s.NextRunAt.Add(late))
	r.until("the slot", func() bool { return r.reread(s).NextRunAt != s.NextRunAt })
	return models.Job{ID: s.NextJobID}
}

func (r *rig) outcomes() (outcomes []status.Run) {
	for _, run := range r.runs() {
		outcomes = append([]status.Run{run.Status}, outcomes...)
	}
	return outcomes
}

func TestEachSlotRunsOnceOnAnyNumberOfWorkersHoweverOftenItIsSaved(t *testing.T) {
	inBothModes(t, func(r *rig) {
		for i := 0; i < 2 && r.Shared(); i++ {
			other := must(app.Open(r.ctx, r.options))
			stop := work(r.t, other)
			defer func() { stop(); _ = other.Close() }()
		}
		r.publish(every(5), steps(stamp))
		s := r.arm(hourly, func(s *settings) { s.MaxRuns = 3 })
		r.settle()
		r.same("runs after saving", len(r.runs()), 0)
		var want []string
		for range 3 {
			s = r.reread(s)
			want = append(want, `{"at":"`+s.NextRunAt.Time().Format(time.RFC3339)+`"}`)
			r.travelTo(s.NextRunAt)
			for i := range 3 {
				must(r.edit(s, func(s *settings) { s.GraceSeconds = 100 + i }))
			}
			run := r.await(models.Job{ID: s.NextJobID}, status.RunSucceeded)
			r.same("the run", []any{run.Origin, run.ScheduleID, run.NextJobID.IsZero()}, []any{status.FromSchedule, s.ID, true})
		}
		r.same("timestamps", r.office.bodies("send"), want)
		r.same("after max_runs", []any{r.reread(s).NextRunAt == 0, len(r.nextJobs()), r.reread(s).LastRunID}, []any{true, 0, r.runs()[0].ID})
	})
}

func TestSlotsMissedWhileDownAreSkippedInOneEntry(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(stamp))
		s := r.arm(hourly, func(s *settings) { s.MaxRuns = 1 })
		for _, down := range []time.Duration{3 * time.Hour, time.Hour} {
			before := r.reread(s).NextRunAt
			r.cutOff()
			r.travel(down)
			r.startWorker()
			r.until("the skip", func() bool { return r.reread(s).NextRunAt != before })
		}
		r.same("runs", r.outcomes(), "[skipped]")
		r.says(r.runs()[0].Error, "4 slots passed while no worker")

		// The newest slot is still within its grace.
		latest := r.reread(s).NextRunAt.Add(2 * time.Hour)
		r.stopWorker()
		r.travelTo(latest.Add(20 * time.Second))
		r.startWorker()
		r.awaitCalls("send", 1)
		r.says(r.office.bodies("send")[0], latest.Time().Format(time.RFC3339))
		r.await(r.requeue(r.runs()[1]), status.RunSucceeded)
	})
}

func TestABusyWorkerRunsOneLateSlotAndNoBurst(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(stamp))
		r.settle()
		s := r.arm(hourly)
		r.await(r.pass(s, 150*time.Minute), status.RunSucceeded)
		r.same("calls, and the next slot", []any{len(r.office.calls("send")), r.reread(s).NextRunAt.Sub(s.NextRunAt)}, "[1 3h0m0s]")
		r.says(r.runsIn(status.RunSkipped)[0].Error, "2 slots")
	})
}

func TestASlotIsSkippedWhileThePreviousRunIsUnfinished(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(`{id: nap, wait: 150m}`))
		s := r.arm(hourly)
		first := r.pass(s, 0)
		r.await(first, status.RunWaiting)
		r.pass(s, 0)
		r.pass(s, 0)
		r.same("runs", []any{r.outcomes(), r.reread(s).Runs}, "[[waiting skipped] 1]")
		r.says(r.runs()[0].Error, "2 slots came while the previous run was unfinished")
		must(r.edit(s, func(s *settings) { s.SkipOverlap = false }))
		r.travel(31 * time.Minute)
		r.await(first, status.RunSucceeded)
		r.await(r.pass(s, 0), status.RunWaiting)
		r.await(r.pass(s, 0), status.RunWaiting)
	})
}

func TestSwitchingOnAndUnpausingArmTheNextSlotAndRunNothing(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(stamp))
		s := r.arm(hourly)
		must(r.edit(s, func(s *settings) { s.Active = false }))
		r.travelTo(s.NextRunAt.Add(time.Second))
		r.same("switched on", must(r.edit(s, func(s *settings) { s.Active = true })).NextRunAt, s.NextRunAt.Add(time.Hour))
		must(r.Control.StopProcess(r.ctx, admin, process))
		r.same("jobs while paused", len(r.nextJobs()), 0)
		r.travel(time.Hour)
		must(r.Control.UnpauseProcess(r.ctx, admin, process))
		r.same("unpaused", r.reread(s).NextRunAt, s.NextRunAt.Add(2*time.Hour))

		must(r.Control.CancelJob(r.ctx, admin, r.nextJobs()[0].ID))
		r.same("a cancelled slot stays so", must(r.edit(s, func(s *settings) { s.MaxRuns = 9 })).NextRunAt, s.NextRunAt.Add(3*time.Hour))
		must(r.Schedules.Delete(r.ctx, admin, s.ID))
		r.settle()
		r.same("jobs and runs", []int{len(r.nextJobs()), len(r.runs())}, []int{0, 0})
	})
}

func TestAScheduleKeepsToItsStartAndEndAndItsRows(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(fetched, steps(post("send")))
		start := models.At(r.Store.Now().Truncate(time.Hour).Add(5 * time.Hour))
		s := r.arm(hourly, func(s *settings) { s.StartsAt, s.EndsAt, s.Rows = start, start.Add(time.Hour), []byte(list(2)) })
		r.same("the first slot", s.NextRunAt, start)
		byHand := r.await(must(r.Schedules.RunNow(r.ctx, admin, s.ID, false)), status.RunSucceeded)
		r.same("after Run now", []any{r.reread(s).NextRunAt, r.reread(s).Runs, r.reread(s).LastRunID}, []any{start, 0, byHand.ID})
		r.await(r.pass(s, 0), status.RunSucceeded)
		must(r.edit(s, func(s *settings) { s.Rows = []byte(`[{"id":7}]`) }))
		last := r.await(r.pass(s, 0), status.RunSucceeded)
		r.await(r.requeue(last), status.RunSucceeded)
		r.same("calls", []any{r.office.ids("send"), len(r.office.calls("list")), len(r.nextJobs()), last.ReadAt == 0}, "[[1 1 2 2 7 7] 0 0 true]")
	})
}

func TestSchedulesRefuseWhatCannotWorkAndWhoMayNot(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publishAs("child", callable, steps(post("send", "cost: 1")))
		r.publish(steps(callChild))
		owner, other := accounts.Actor{UserID: models.NewID(), Name: "ops@example.com", Role: accounts.Operator}, accounts.Actor{UserID: models.NewID(), Role: accounts.Editor}
		create := func(s settings) error { return errorOf(r.Schedules.Create(r.ctx, owner, process, s)) }
		s := must(r.Schedules.Create(r.ctx, owner, process, ruled("0 9 * * 1-5")))
		r.refuses(create(ruled("0 9 * * MON-FRI")), fault.Conflict, "already")
		berlin := must(r.Schedules.Create(r.ctx, owner, process, ruled("0 9 * * 1-5", func(s *settings) { s.Timezone = "Europe/Berlin" })))
		r.refuses(errorOf(r.edit(berlin, func(s *settings) { s.Timezone = "UTC" })), fault.Conflict, "already")
		now := models.At(r.Store.Now())
		for want, edit := range map[string]func(*settings){
			"before the start": func(s *settings) { s.StartsAt, s.EndsAt = now+9000, now+1000 },
			"never fire":       func(s *settings) { s.EndsAt = now - 1 },
			"grace_seconds":    func(s *settings) { s.GraceSeconds = -1 },
			"limit is 100":     func(s *settings) { s.Rows = []byte(list(101)) },
			"must be a list":   func(s *settings) { s.Rows = []byte("{}") },
			"nowhere":          func(s *settings) { s.Calendar = "nowhere" },
		} {
			r.refuses(create(ruled(hourly, edit)), fault.Invalid, want)
		}
		r.refuses(errorOf(r.Schedules.Delete(r.ctx, other, s.ID)), fault.Forbidden, "ops@example.com")
		r.refuses(errorOf(r.Schedules.RunNow(r.ctx, owner, s.ID, false)), fault.Invalid, "confirm_cost")
		must(r.Schedules.Delete(r.ctx, owner, s.ID))
	})
}

func TestSchedulesFollowTheirCalendar(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(stamp))
		save := func(days timing.Custom) error { return r.Schedules.SaveCalendar(r.ctx, admin, "plant", days) }
		allWeek := []time.Weekday{}
		check(save(timing.Custom{Weekend: allWeek}))
		s := r.arm("0 9 * * *", func(s *settings) { s.Calendar = "plant" })
		check(save(timing.Custom{Weekend: allWeek, Holidays: []string{strings.Split(s.NextRunAt.String(), "T")[0]}}))
		r.same("moved by", r.reread(s).NextRunAt.Sub(s.NextRunAt), 24*time.Hour)
		must(r.edit(s, func(s *settings) { s.Cron = "0 9 * * SUN" }))
		r.refuses(save(timing.Custom{}), fault.Invalid, "a schedule of sample")
		r.refuses(r.Schedules.DeleteCalendar(r.ctx, admin, "plant"), fault.Conflict, "in use")
		r.refuses(r.Schedules.SaveCalendar(r.ctx, admin, "us", timing.Custom{}), fault.Conflict, "built-in")
	})
}
