package behaviour

import (
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/money"
	"github.com/baton/baton/models/status"
)

// limit sets the workspace's daily limit, in whole units.
func (r *rig) limit(units money.Amount, zone string) {
	check(spend.Set(r.ctx, r.Store, admin, spend.Change{Limit: new(units * 1e6), Timezone: zone}))
}

func (r *rig) spent() spend.Standing { return must(spend.Read(r.read(), models.At(r.Store.Now()), 30)) }

// morning moves the clock to just after the start of a day, so that none ends by itself during a test.
func (r *rig) morning() { r.travel(r.spent().Day.End.Time().Sub(r.Store.Now()) + time.Minute) }

func TestRacingRunsNeverExceedTheLimitAndGoOnTheNextDay(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.limit(3, "Pacific/Auckland")
		r.morning()
		if r.Shared() {
			second := must(app.Open(r.ctx, r.options))
			stop := work(r.t, second)
			defer func() { stop(); _ = second.Close() }()
		}
		var jobs []models.Job
		for _, name := range []string{"one", "two", "three"} {
			r.publishAs(name, rows(15), steps(post("send", "cost: 0.1")))
			jobs = append(jobs, must(r.request(control.JobRequest{Process: name})))
		}
		var cost money.Amount
		for _, job := range jobs {
			run := r.await(job, status.RunWaiting, status.RunSucceeded)
			if cost += run.Cost; run.Status == status.RunWaiting {
				r.same("it wakes at", run.WakeAt.Time().In(must(time.LoadLocation("Pacific/Auckland"))).Format(time.TimeOnly), "00:00:00")
			}
		}
		r.same("calls, spend and costs", []any{len(r.office.calls("send")), r.spent().Today, cost}, "[30 3.00 3.00]")
		r.crash()
		r.travel(24 * time.Hour)
		for _, job := range jobs {
			r.same("cost", r.await(job, status.RunSucceeded).Cost, "1.50")
		}
		r.same("the next day", []any{len(r.office.calls("send")), r.spent().Today}, "[45 1.50]")
	})
}

func TestRaisingALimitSpendsNothingUntilTheRunIsUnpaused(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.morning()
		r.office.failFirst("send", 1, refused(503))
		pay := steps(post("send", "cost: 1", "retry: {delay: 0}"), `{id: nap, if: record.id == 1, wait: 2h}`)
		r.publish(rows(3), "concurrency: 1", "daily_spend_limit: 3", pay)
		job := r.schedule()
		run := r.await(job, status.RunWaiting)
		r.says(r.records(run)[2].Note, "process daily spend limit of 3.00")
		r.publish(rows(3), "daily_spend_limit: 10", pay)
		r.settle()
		r.same("each attempt is booked", r.office.ids("send"), []int{1, 1, 2})
		must(r.Control.UnpauseRun(r.ctx, admin, run.ID))
		r.awaitCalls("send", 4)
		r.same("a wait is left alone", r.statuses(r.await(job, status.RunWaiting)), "[delayed completed completed]")
		r.refuses(errorOf(r.Control.UnpauseRun(r.ctx, admin, run.ID)), fault.Conflict, "not paused")
	})
}

func TestALimitFailsTheStepWhenAskedToOrWhenWaitingIsNoUse(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.morning()
		r.limit(2, "")
		r.publish(rows(3), "concurrency: 1", "on_limit: fail", steps(post("send", `cost: "{{ record.id / 2 }}"`)))
		r.says(r.records(r.run(status.RunPartial))[2].Note, "workspace daily spend limit of 2.00 is reached")
		r.publish(rows(1), steps(post("send", "cost: 2.5")))
		r.says(r.run(status.RunFailed).Error, "2.50 is above the whole")
		r.same("spend", []any{r.office.ids("send"), r.spent().Today}, "[[1 2] 1.50]")
	})
}

func TestPausingAProcessHoldsItsRecordsThatWaitForALimit(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.morning()
		r.publish(rows(2), "daily_spend_limit: 1", steps(post("send", "cost: 1")))
		job := r.schedule()
		r.await(job, status.RunWaiting)
		must(r.Control.PauseProcess(r.ctx, admin, process))
		r.travel(24 * time.Hour)
		r.until("the hold", func() bool { return r.await(job, status.RunWaiting).WakeAt == 0 })
		r.same("calls", len(r.office.calls("send")), 1)
		must(r.Control.UnpauseProcess(r.ctx, admin, process))
		r.await(job, status.RunSucceeded)
	})
}
