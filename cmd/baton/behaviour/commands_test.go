package behaviour

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/catalog"
)

func TestASecondJobNeedsAChoice(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(60), rows(1), steps(post("send")))
		next := r.nextAfter(r.run(status.RunSucceeded), time.Hour)
		conflict, found := errors.AsType[*control.CycleExists](errorOf(r.request(control.JobRequest{})))
		r.same("the conflict names the next job", found && conflict.Job.ID == next.ID, true)

		r.await(must(r.request(control.JobRequest{Cycle: control.None})))
		r.same("after a one-off", r.nextJobs(), []models.Job{next})

		moved := must(r.request(control.JobRequest{Cycle: control.Move}))
		r.same("the moved job", moved.ID, next.ID)
		r.nextAfter(r.await(moved), time.Hour)

		r.await(must(r.request(control.JobRequest{Cycle: control.Parallel})))
		r.same("jobs and cycles", []int{len(r.nextJobs()), len(r.cycles())}, []int{2, 2})
	})
}

func TestAJobMovedLaterDoesNotRunAtItsOldTime(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(60), rows(1), steps(post("send")))
		r.stopWorker()
		r.schedule()
		moved := must(r.request(control.JobRequest{Cycle: control.Move, RunAt: r.Store.Now().Add(time.Hour)}))
		r.startWorker()
		r.settle()
		r.same("runs", len(r.runs()), 0)
		r.travel(time.Hour)
		r.await(moved, status.RunSucceeded)
	})
}

func TestACycleWhoseRunIsUnderWayCannotBeMoved(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.hold("send", 1)
		r.publish(every(60), rows(1), steps(post("send")))
		job := r.schedule()
		r.awaitCalls("send", 1)
		r.refuses(errorOf(r.request(control.JobRequest{})), fault.Conflict, job.ID.String())
		r.refuses(errorOf(r.request(control.JobRequest{Cycle: control.Move})), fault.Conflict, "under way")
		r.refuses(errorOf(r.Control.CancelJob(r.ctx, admin, job.ID)), fault.Conflict, "has started")
	})
}

// winners runs a command from many goroutines at once, and counts those that get no conflict.
func (r *rig) winners(command func() error) int {
	var won atomic.Int64
	var racers sync.WaitGroup
	for range 12 {
		racers.Go(func() {
			if err := command(); err == nil {
				won.Add(1)
			} else if fault.CodeOf(err) != fault.Conflict {
				r.t.Error(err)
			}
		})
	}
	racers.Wait()
	return int(won.Load())
}

func TestOneOfManyRacingCommandsWins(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("send", 1)
		r.publish(every(60), rows(1), steps(post("send")))
		r.stopWorker()
		r.same("jobs scheduled", r.winners(func() error { return errorOf(r.request(control.JobRequest{})) }), 1)
		job := r.nextJobs()[0]
		r.startWorker()
		run := r.await(job, status.RunFailed)
		r.stopWorker()
		r.same("requeues", r.winners(func() error { return errorOf(r.Control.Requeue(r.ctx, admin, run.ID)) }), 1)
		job = r.nextJobs()[0]
		r.same("cancels", r.winners(func() error { return errorOf(r.Control.CancelJob(r.ctx, admin, job.ID)) }), 1)
	})
}

func TestRequeueRestartsAStoppedCycleAndNeverForksOne(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("send", 9)
		r.publish(every(60), steps(`{id: send, http: {method: POST, url: OFFICE/send, json: {id: "{{ record.id }}", at: "{{ trigger.timestamp }}"}}}`))
		failed := r.await(must(r.request(control.JobRequest{Payload: []byte(`{"id":9}`)})), status.RunFailed)
		r.travel(time.Minute)

		release := r.office.hold("send", 9)
		job := r.requeue(failed)
		r.awaitCalls("send", 2)
		r.refuses(errorOf(r.Control.Requeue(r.ctx, admin, failed.ID)), fault.Conflict, job.ID.String())
		release()
		again := r.await(job, status.RunSucceeded)
		r.same("the new run", []any{again.Origin, again.SourceRunID, r.cycles()[0].Status}, []any{status.FromRequeue, failed.ID, status.CycleActive})
		r.nextAfter(again, time.Hour)
		calls := r.office.calls("send")
		r.same("the trigger", calls[1].Body, calls[0].Body)
		r.same("a fresh run has a fresh key", calls[1].Key != calls[0].Key, true)

		r.await(r.requeue(failed), status.RunSucceeded)
		r.nextAfter(again, time.Hour)
		r.same("History keeps the failure", r.runs()[2].Status, status.RunFailed)
	})
}

func TestCancellingACyclesJobStopsTheCycle(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(60), rows(1), steps(post("send")))
		next := r.nextAfter(r.run(status.RunSucceeded), time.Hour)
		r.same("job", must(r.Control.CancelJob(r.ctx, admin, next.ID)).Status, status.JobCancelled)
		r.says(r.cycles()[0].Reason, admin.Name)
		r.travel(2 * time.Hour)
		r.settle()
		r.same("runs", len(r.runs()), 1)
		r.nextAfter(r.run(status.RunSucceeded), time.Hour)
		r.same("cycles shown", len(r.cycles()), 1)
	})
}

func TestPauseHoldsACycleAndUnpauseStartsNothingNow(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 1)
		r.publish(every(60), rows(1), steps(post("send")))
		job := r.schedule()
		r.awaitCalls("send", 1)
		must(r.Control.PauseProcess(r.ctx, admin, process))
		release()
		run := r.await(job, status.RunSucceeded)
		r.same("cycle", r.cycles()[0].Status, status.CyclePaused)
		r.refuses(errorOf(r.request(control.JobRequest{})), fault.Conflict)

		must(r.Control.UnpauseProcess(r.ctx, admin, process))
		r.nextAfter(run, time.Hour)

		must(r.Control.PauseProcess(r.ctx, admin, process))
		r.travel(3 * time.Hour)
		r.settle()
		before := models.At(r.Store.Now())
		must(r.Control.UnpauseProcess(r.ctx, admin, process))
		next := r.nextJobs()[0]
		r.same("due one period from now", next.RunAt.Sub(before).Truncate(time.Minute), time.Hour)
		r.same("runs", len(r.runs()), 1)
		r.travel(time.Hour)
		r.await(next, status.RunSucceeded)
	})
}

func TestAPausedRunFinishesItsStepsInFlightAndStartsNoMore(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 1)
		r.publish(rows(6), "concurrency: 2", steps(post("send"), post("mark")))
		job := r.schedule()
		r.awaitCalls("send", 2)
		id := r.await(job, status.RunRunning).ID
		r.until("the records show as running", func() bool { return r.statuses(models.Run{ID: id})[1] == status.RecordRunning })
		r.haltThen(release, id, r.Control.PauseRun)
		run := r.await(job, status.RunPaused)
		r.same("calls", [][]int{r.office.ids("send"), r.office.ids("mark")}, [][]int{{1, 2}, {}})
		r.same("steps", stepStatuses(r.records(run)[0]), "[completed waiting]")

		must(r.Control.UnpauseRun(r.ctx, admin, id))
		r.await(job, status.RunSucceeded)
		r.same("calls", [][]int{r.office.ids("send"), r.office.ids("mark")}, [][]int{upTo(6), upTo(6)})
	})
}

func TestAStoppedRunStopsItsCycle(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 1)
		r.publish("schedule: {period_minutes: 5, continue_on_failure: true}", rows(3), "concurrency: 1", steps(post("send")))
		job := r.schedule()
		r.awaitCalls("send", 1)
		r.haltThen(release, r.await(job, status.RunRunning).ID, r.Control.StopRun)
		run := r.await(job, status.RunStopped)
		r.same("records", r.statuses(run), "[completed waiting waiting]")
		r.same("cycle and jobs", []any{r.cycles()[0].Status, len(r.nextJobs())}, []any{status.CycleStopped, 0})
		r.refuses(errorOf(r.Control.StopRun(r.ctx, admin, run.ID)), fault.Conflict, "finished")
	})
}

func TestStopEverythingLeavesNothingToRun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(`schedule: {period_minutes: 5, expression: '"1h"'}`, rows(1), steps(post("send")))
		job := r.schedule()
		r.await(job, status.RunWaiting)
		must(r.request(control.JobRequest{Cycle: control.Parallel, RunAt: r.Store.Now().Add(time.Minute)}))
		r.same("paused", must(r.Control.StopProcess(r.ctx, admin, process)).Paused, true)
		r.await(job, status.RunStopped)
		must(r.Control.UnpauseProcess(r.ctx, admin, process))
		r.travel(2 * time.Hour)
		r.settle()
		r.same("runs and calls", []int{len(r.runs()), len(r.office.calls("send"))}, []int{1, 0})
	})
}

func TestBadRequestsForJobsChangeNothing(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(every(5), steps(post("send")))
		must(r.Catalog.SaveDraft(r.ctx, admin, catalog.Edit{Source: []byte("name: draft\nsteps: [{id: a, log: hi}]")}))
		r.refuses(errorOf(r.request(control.JobRequest{Process: "missing"})), fault.NotFound, "missing")
		r.refuses(errorOf(r.request(control.JobRequest{Process: "SAMPLE "})), fault.NotFound)
		r.refuses(errorOf(r.request(control.JobRequest{Process: "draft"})), fault.Conflict, "publish")
		r.refuses(errorOf(r.request(control.JobRequest{Cycle: "both"})), fault.Invalid, "parallel")
		r.refuses(errorOf(r.request(control.JobRequest{Payload: []byte("{id")})), fault.Invalid, "JSON")
		viewer := accounts.Actor{Role: accounts.Viewer}
		r.refuses(errorOf(r.Control.ScheduleJob(r.ctx, viewer, control.JobRequest{Process: process})), fault.Forbidden, "operator")
		r.same("jobs and cycles", len(r.nextJobs())+len(r.cycles())+len(r.runs()), 0)
	})
}

func TestADraftSavedMeanwhileIsAConflict(t *testing.T) {
	inBothModes(t, func(r *rig) {
		edit := func(from int, text string) error {
			return errorOf(r.Catalog.SaveDraft(r.ctx, admin, catalog.Edit{Source: []byte("name: sample\nsteps: [{id: a, log: " + text + "}]"), From: &from}))
		}
		check(edit(0, "one"))
		r.refuses(edit(0, "two"), fault.Conflict, "already")
		check(edit(1, "two"))
		r.refuses(edit(1, "three"), fault.Conflict, admin.Name)
		for range 2 {
			r.same("version", must(r.Catalog.Publish(r.ctx, admin, process)).Version, 1)
		}
		r.says(string(must(r.read().Version(process, 1)).Source), "two")
	})
}
