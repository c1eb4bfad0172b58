package behaviour

import (
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func TestAFailureThatStopsItsCycleIsOneNoticeAndRecoveryFollowsForThoseWhoHeard(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", answer{status: 500, body: `{"error": "ask <!channel> & co"}`})
		r.publish(every(60), fetched, "title: Bank payments", steps(post("send")), `notify: [{url: OFFICE/hook}, {url: OFFICE/stops, events: cycle_stopped},
  {url: OFFICE/partials, events: [partial, recovered]}, {url: OFFICE/good-news, events: [recovered]}]`)
		run := r.run(status.RunFailed)
		notice := r.heard("failed×1")
		r.same("its fields", []any{notice.Process, notice.RunID, notice.CycleStopped, notice.Cause}, []any{process, run.ID, true, run.Error})
		r.says(notice.Text, "Bank payments: a run failed and its cycle has stopped\n", "answered 500: ask &lt;!channel&gt; &amp; co", "No run follows", r.PublicURL()+"/runs/"+run.ID.String())

		r.office.always("list", ok(list(1)))
		r.await(must(r.request(control.JobRequest{Cycle: control.None})), status.RunSucceeded)
		r.slowLoops()
		r.heard("failed×1") // the cycle is still stopped
		release := r.office.hold("send", 1)
		again := r.requeue(run)
		r.slowLoops()
		r.heard("failed×1") // and the Requeue has shown nothing yet
		release()
		r.await(again, status.RunSucceeded)
		r.says(r.heard("failed×1 recovered×1").Next, "The next run")

		must(r.Control.CancelJob(r.ctx, admin, r.nextJobs()[0].ID))
		r.says(r.heard("failed×1 recovered×1 cycle_stopped×1").Cause, "cancelled by admin@example.com")
		r.heardAt("stops", "cycle_stopped×1 cycle_stopped×1")
		r.heardAt("partials", "")
		r.heardAt("good-news", "recovered×1")
	})
}

func TestTheThirdRetryInARowIsTold(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", refused(400))
		r.publish(every(60), fetched, steps(post("send")), notifyHook)
		r.run(status.RunRetryScheduled)
		r.nextRun(status.RunRetryScheduled)
		r.office.always("list", ok(list(1)))
		r.nextRun(status.RunSucceeded)
		r.office.always("list", refused(400))
		r.nextRun(status.RunRetryScheduled)
		r.nextRun(status.RunRetryScheduled)
		r.heard("")
		r.same("entries", len(r.survey().Retries), 0)

		third := r.nextRun(status.RunRetryScheduled)
		r.says(r.heard("retry_scheduled×3").Text, "3 fetches in a row", "answered 400", "The next run")
		r.same("the entry", []any{r.survey().Retries[0].ID, r.survey().Retries[0].InARow}, []any{third.ID, 3})
		r.office.always("list", ok(list(1)))
		r.nextRun(status.RunSucceeded)
		r.heard("retry_scheduled×3 recovered×3")
		r.same("entries", len(r.survey().Retries), 0)
	})
}

func TestAStalledCycleIsToldOnceNamingTheRecordAndWhatItWaitsFor(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.secondWorker()
		r.publish(every(60), rows(3), `key: '"INV-" + string(record.id)'`, steps(`{id: sign, if: record.id == 2, approval: Pay it?}`),
			"notify: [{url: OFFICE/hook, events: [stalled, recovered]}]")
		job := r.schedule()
		r.await(job, status.RunWaiting)
		r.travel(4*time.Hour - time.Minute)
		r.same("stalls before three periods and an hour", len(r.survey().Stalls), 0)
		r.travel(time.Minute)
		r.says(r.heard("stalled×1").Cause, "held the cycle", "INV-2", "Waiting for approval: Pay it?")
		r.travel(48 * time.Hour)
		r.restart() // which looks for stalls at once
		r.settle()
		r.heard("stalled×1")
		must(r.Control.PauseProcess(r.ctx, admin, process))
		r.same("stalls of a paused process", len(r.survey().Stalls), 0)
		must(r.Control.UnpauseProcess(r.ctx, admin, process))

		must(r.Control.Approve(r.ctx, admin, r.approvals(1)[0].ID, ""))
		r.await(job, status.RunSucceeded)
		r.heard("stalled×1 recovered×1")
		r.same("entries", len(r.survey().Stalls)+len(r.survey().Asking), 0)
	})
}

func TestARunThatExpectPausesAndAMissedSlotAreTold(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(3), "expect: {max: 2}", steps(post("send")), notifyHook)
		r.await(r.schedule(), status.RunPaused)
		r.says(r.heard("paused×1").Cause, "expect allows at most 2")
		miss := notify.Miss{Process: process, Slots: 2, Reason: "No worker was running at 09:00"}
		r.same("an undone transaction", r.Store.Write(r.ctx, func(tx *models.Tx) error {
			check(notify.SlotMissed(tx, miss))
			return errorOf(tx.Process("ghost"))
		}) != nil, true)
		check(r.Store.Write(r.ctx, func(tx *models.Tx) error { return notify.SlotMissed(tx, miss) }))
		r.says(r.heard("paused×1 slot_missed×2").Text, "2 scheduled runs were missed", "No worker was running", "/processes/sample")
	})
}

func TestNeitherATestNorItsChildNorASuccessRaisesAnything(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publishAs("child", callable, steps(`{id: no, fail: It broke}`), notifyHook)
		r.publish(steps(callChild), notifyHook)
		test := models.Job{ID: models.NewID(), Kind: status.RunProcess, Process: process, Status: status.JobScheduled, RunAt: 1, Origin: status.FromTest}
		check(r.Store.Write(r.ctx, func(tx *models.Tx) error { return tx.AddJob(test) }))
		r.await(test, status.RunFailed)
		r.publish(every(60), rows(1), steps(post("send")), notifyHook)
		r.run(status.RunSucceeded)
		r.slowLoops()
		r.heard("")
		r.same("failures of the process", len(must(notify.Look(r.read(), process, models.At(r.Store.Now()))).Failures), 0)
	})
}

func TestResumingSomeRecordsLeavesTheRestInNeedOfAttention(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("send", 1, 2, 3)
		r.publish(rows(4), steps(post("send")), notifyHook)
		run := r.run(status.RunPartial)
		r.says(r.heard("partial×1").Text, "3 of 4 records failed", "No run follows from this one", "Resume")
		left := func() (runs []string) {
			for _, failure := range r.survey().Failures {
				runs = append(runs, failure.ID.String())
			}
			return runs
		}
		r.office.reject("send", 2)
		r.await(must(r.resumeSome(run, control.Selection{Indexes: []int{0}})), status.RunSucceeded)
		r.same("after one record", left(), []models.ID{run.ID})
		r.slowLoops()
		r.heard("partial×1")
		second := r.await(must(r.resumeSome(run, control.Selection{Indexes: []int{1}})), status.RunFailed)
		r.same("after a Resume that failed", left(), []models.ID{second.ID})
		r.office.reject("send")
		r.await(r.resume(second), status.RunSucceeded)
		r.same("after that was mended", left(), []models.ID{run.ID})

		r.stopWorker()
		job := r.resume(run)
		r.same("while it is being resumed", len(left()), 0)
		must(r.Control.CancelJob(r.ctx, admin, job.ID))
		r.same("after that was cancelled", left(), []models.ID{run.ID})
		r.startWorker()
		r.await(r.resume(run), status.RunSucceeded)
		r.same("in the end", len(left()), 0)
		r.heard("partial×1 failed×1 recovered×2")
	})
}

func TestAScheduleTellsOfItsStallAndOfSlotsThatItMissed(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(`{id: sign, approval: Pay it?}`), "notify: [{url: OFFICE/hook, events: [stalled, slot_missed]}]")
		s := r.arm(hourly)
		r.await(r.pass(s, 0), status.RunWaiting)
		for range 3 {
			r.pass(s, 0)
		}
		r.same("stalls after three hours", len(r.survey().Stalls), 0)
		r.pass(s, time.Second)
		r.travel(time.Minute)
		r.says(r.heard("stalled×1").Cause, "held the schedule", "Pay it?")
		r.stopWorker()
		r.travel(150 * time.Minute)
		r.startWorker()
		r.says(r.heard("stalled×1 slot_missed×2").Cause, "No worker")
	})
}
