package behaviour

import (
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func TestEachRunSchedulesTheNextOnePeriodAfterItsFinish(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(60), rows(2), steps(post("send")))
		r.settle()
		r.same("jobs after publishing", len(r.nextJobs())+len(r.runs()), 0)
		run := r.run(status.RunSucceeded)
		for range 3 {
			next := r.nextAfter(run, time.Hour)
			r.travel(time.Hour)
			run = r.await(next, status.RunSucceeded)
			r.same("origin", run.Origin, status.FromCycle)
			r.same("started on or after its time", run.StartedAt >= next.RunAt, true)
		}
		r.same("calls", len(r.office.calls("send")), 8)
	})
}

func TestAProcessWithNoPeriodRunsOnce(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(3), steps(post("send")))
		r.run(status.RunSucceeded)
		r.same("jobs and cycles", len(r.nextJobs())+len(r.cycles()), 0)
		r.same("posted", r.office.ids("send"), upTo(3))
	})
}

func TestAPartialOrEmptyRunGoesOn(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", ok(list(3)))
		r.office.reject("send", 2)
		r.publish(every(15), fetched, steps(post("send")))
		run := r.run(status.RunPartial)
		r.same("records", r.statuses(run), "[completed failed completed]")
		r.says(run.Error, "1 of 3", "422")

		r.office.always("list", ok("[]"))
		next := r.nextAfter(run, 15*time.Minute)
		r.travel(15 * time.Minute)
		r.nextAfter(r.await(next, status.RunSucceeded), 15*time.Minute)
	})
}

func TestAFailedRunStopsItsCycleWithTheReason(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("send", 1, 2)
		r.publish(every(60), rows(2), steps(post("send")))
		run := r.run(status.RunFailed)
		cycle := r.cycles()[0]
		r.same("cycle", []any{cycle.Status, cycle.Failed, cycle.RunID, len(r.nextJobs())}, []any{status.CycleStopped, true, run.ID, 0})
		r.says(cycle.Reason, "2 of 2", "422")

		must(r.Control.DismissCycle(r.ctx, admin, cycle.ID))
		r.same("cycles shown", len(r.cycles()), 0)
	})
}

func TestContinueOnFailureChainsAFailedRun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", refused(500))
		r.publish("schedule: {period_minutes: 15, continue_on_failure: true}", fetched, steps(post("send")))
		run := r.run(status.RunFailed)
		r.says(run.Error, "500")
		r.nextAfter(run, 15*time.Minute)
	})
}

func TestABadRequestIsRetriedWithinTheCycleForAsLongAsItLasts(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", refused(400))
		r.publish(every(5), fetched, steps(post("send")))
		run := r.run(status.RunRetryScheduled)
		for range 2 {
			next := r.nextAfter(run, time.Hour)
			r.travel(time.Hour)
			run = r.await(next, status.RunRetryScheduled)
		}
		r.office.always("list", ok("[]"))
		next := r.nextAfter(run, time.Hour)
		r.travel(time.Hour)
		r.nextAfter(r.await(next, status.RunSucceeded), 5*time.Minute)
	})
}

func TestABadRequestOutsideACycleGetsOneFurtherTry(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", refused(400))
		r.publish(every(90), fetched, steps(post("send")))
		run := r.await(must(r.request(control.JobRequest{Cycle: control.None})), status.RunRetryScheduled)
		next := r.nextAfter(run, 90*time.Minute)
		r.travel(90 * time.Minute)
		r.await(next, status.RunFailed)
		r.same("jobs and cycles", len(r.nextJobs())+len(r.cycles()), 0)
	})
}

func TestARunKeepsItsVersionAndTheGapFollowsTheNewest(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("first", 1)
		r.publish(every(60), rows(1), steps(post("first"), post("old")))
		job := r.schedule()
		r.awaitCalls("first", 1)
		r.publish(every(5), rows(1), steps(post("first"), post("new")))
		release()
		next := r.nextAfter(r.await(job, status.RunSucceeded), 5*time.Minute)
		r.same("calls", []int{len(r.office.calls("old")), len(r.office.calls("new"))}, []int{1, 0})

		r.publish(rows(1), steps(post("last")))
		r.same("publishing moves no job", r.nextJobs()[0].RunAt, next.RunAt)
		r.travel(5 * time.Minute)
		r.same("version", r.await(next, status.RunSucceeded).Version, 3)
		cycle := r.cycles()[0]
		r.same("cycle", []any{cycle.Status, cycle.Failed, len(r.nextJobs())}, []any{status.CycleStopped, false, 0})
		r.says(cycle.Reason, "once")
	})
}

func TestAfterDowntimeAnOverdueCycleRunsOnce(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(10), rows(1), steps(post("send")))
		next := r.nextAfter(r.run(status.RunSucceeded), 10*time.Minute)
		r.stopWorker()
		r.travel(24 * time.Hour)
		r.restart()
		r.nextAfter(r.await(next), 10*time.Minute)
		r.settle()
		r.same("runs", len(r.runs()), 2)
	})
}

func TestACycleHandsItsPayloadOn(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(10), steps(post("send")))
		next := r.nextAfter(r.await(must(r.request(control.JobRequest{Payload: []byte(`[{"id":4},{"id":7}]`)}))), 10*time.Minute)
		r.travel(10 * time.Minute)
		r.await(next, status.RunSucceeded)
		r.same("posted", r.office.ids("send"), []int{4, 4, 7, 7})
	})
}

func TestNoJobStartsEarly(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), steps(post("send")))
		var jobs []models.Job
		first := r.Store.Now().Add(100*time.Millisecond + 600*time.Microsecond)
		for i := range 8 {
			jobs = append(jobs, must(r.request(control.JobRequest{RunAt: first.Add(time.Duration(i) * 97 * time.Millisecond)})))
		}
		for i, job := range jobs {
			if run := r.await(job); run.StartedAt.Time().Before(first.Add(time.Duration(i) * 97 * time.Millisecond)) {
				r.t.Errorf("job %d was due at %s and started at %s", i, job.RunAt, run.StartedAt)
			}
		}
	})
}
