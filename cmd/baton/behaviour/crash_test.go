package behaviour

import (
	"fmt"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func TestACrashRepeatsOnlyTheStepsInFlightWithTheirKeys(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.route("look", func(c call) answer { return ok(fmt.Sprintf(`{"twice":%d}`, 2*c.ID)) })
		r.office.hold("send", 11)
		r.publish(every(60), rows(20), "concurrency: 3", steps(post("look"),
			`{id: send, http: {method: POST, url: OFFICE/send, json: {id: "{{ steps.look.body.twice / 2 }}"}}}`))
		job := r.schedule()
		r.awaitCalls("send", 13)
		r.office.always("send", ok("{}"))
		r.crash()

		run := r.await(job, status.RunSucceeded)
		r.same("runs and counts", []int{len(r.runs()), run.Completed, run.Steps[0].Completed}, []int{1, 20, 20})
		r.same("recorded steps", r.office.ids("look"), upTo(20))
		keys := map[string]int{}
		for _, c := range r.office.calls("send") {
			keys[c.Key] = c.ID
		}
		r.same("calls and keys", []int{len(r.office.calls("send")), len(keys)}, []int{23, 20})
		r.nextAfter(run, time.Hour)
	})
}

func TestACrashDuringTheFetchFetchesAgain(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.hold("list", 0)
		r.publish(fetched, steps(post("send")))
		job := r.schedule()
		r.awaitCalls("list", 1)
		id := r.await(job, status.RunRunning).ID
		check(r.Store.Write(r.ctx, func(tx *models.Tx) error {
			waiting := models.RecordState{Status: status.RecordWaiting}
			return tx.AddRecords([]models.Record{{RunID: id, Index: 0, RecordState: waiting, Input: []byte(`{"id":98}`)}, {RunID: id, Index: 5, RecordState: waiting, Input: []byte(`{"id":99}`)}})
		}))
		r.office.always("list", ok(list(2)))
		r.crash()
		r.same("input", string(r.records(r.await(job, status.RunSucceeded))[0].Input), `{"id":1}`)
		r.same("posted", r.office.ids("send"), upTo(2))
	})
}

func TestAJobThatKeepsCrashingItsWorkerFailsItsRun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.hold("send", 1)
		r.publish(every(60), rows(1), steps(post("send")))
		job := r.schedule()
		for crashes := 1; crashes <= 5; crashes++ {
			r.awaitCalls("send", crashes)
			r.crash()
		}
		r.says(r.await(job, status.RunFailed).Error, "5 times")
		r.same("cycle", r.cycles()[0].Status, status.CycleStopped)
	})
}

func TestCrashesWithProgressBetweenThemNeverFailARun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.hold("send", 1)
		r.publish(rows(7), "concurrency: 1", steps(post("send")))
		job := r.schedule()
		for id := 1; id <= 7; id++ {
			r.awaitCalls("send", 2*id-1)
			r.office.hold("send", id+1)
			r.crash()
		}
		r.await(job, status.RunSucceeded)
	})
}

func TestACleanShutdownRepeatsNothing(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.options.Drain = time.Minute
		r.restart()
		release := r.office.hold("send", 5)
		r.publish(every(60), rows(12), "concurrency: 2", steps(post("send"), post("mark")))
		job := r.schedule()
		r.awaitCalls("send", 6)
		time.AfterFunc(50*time.Millisecond, release)
		r.stopWorker()
		r.same("jobs left running", len(must(r.read().AbandonedJobs(models.Never))), 0)
		r.restart()
		r.nextAfter(r.await(job, status.RunSucceeded), time.Hour)
		r.same("calls", [][]int{r.office.ids("send"), r.office.ids("mark")}, [][]int{upTo(12), upTo(12)})
	})
}

func TestARowThatCannotBeWrittenFailsOnlyItsRecord(t *testing.T) {
	inBothModes(t, func(r *rig) {
		for table, rule := range map[string]string{"records": "NEW.idx = 1 AND LENGTH(NEW.input) > 4", "step_results": "NEW.idx = 3 AND NEW.output IS NOT NULL"} {
			body := "WHEN " + rule + " BEGIN SELECT RAISE(ABORT, 'too big'); END"
			if r.Shared() {
				body = "IF " + rule + " THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'too big'; END IF"
			}
			r.exec("CREATE TRIGGER refuse_" + table + " BEFORE INSERT ON " + table + " FOR EACH ROW " + body)
		}
		r.publish(rows(6), steps(post("send"), post("mark")))
		run := r.run(status.RunPartial)
		r.same("records", r.statuses(run), "[completed failed completed failed completed completed]")
		r.same("counts", []int{run.Completed, run.Failed}, []int{4, 2})
		r.same("what ran is still known", stepStatuses(r.records(run)[3]), "[completed waiting]")
		r.says(r.records(run)[3].Note, "too big")
		r.same("marked", r.office.ids("mark"), []int{1, 3, 5, 6})
	})
}

func TestAnOwnerThatWasReplacedWritesNothingMore(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 1)
		r.publish(rows(3), "concurrency: 1", steps(post("send"), post("mark")))
		job := r.schedule()
		r.awaitCalls("send", 1)
		run := r.await(job, status.RunRunning)
		run.Claim = models.NewID()
		check(r.Store.Write(r.ctx, func(tx *models.Tx) error { return tx.SaveRun(run) }))
		release()
		r.settle()
		r.stopWorker()
		r.same("results", must(r.read().StepResults(run.ID, []int{0, 1, 2})), map[int][]models.StepResult{})
		r.same("calls", [][]int{r.office.ids("send"), r.office.ids("mark")}, [][]int{{1}, {}})
		r.same("run", must(r.read().Run(run.ID)).Status, status.RunRunning)
	})
}

func TestSeveralWorkersRunEachJobOnce(t *testing.T) {
	t.Parallel()
	r := sharedRig(t).start()
	for range 2 {
		other := must(app.Open(r.ctx, r.options))
		defer other.Close()
		defer work(t, other)()
	}
	r.publish(steps(post("send")))
	var jobs []models.Job
	for id := 1; id <= 60; id++ {
		job := must(r.request(withID(id)))
		check(errorOf(r.Queue.Send(r.ctx, job.RunAt, models.Job{ID: job.ID, Kind: job.Kind, RunAt: job.RunAt - 1})))
		jobs = append(jobs, job)
	}
	for _, job := range jobs {
		r.await(job, status.RunSucceeded)
	}
	r.same("posted", r.office.ids("send"), upTo(60))
}

func TestJobsThatKeepLosingTheirWorkerGoOneAtATime(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 1)
		r.publish(steps(post("send")))
		jobs := []models.Job{must(r.request(withID(1))), must(r.request(withID(2)))}
		r.awaitCalls("send", 2)
		r.crash()
		r.awaitCalls("send", 4)
		r.cutOff()
		r.startWorker()
		r.until("a third try", func() bool {
			r.travel(250 * time.Millisecond)
			return len(r.office.calls("send")) >= 5
		})
		r.settle()
		r.same("calls while the first is in flight", len(r.office.calls("send")), 5)
		release()
		for _, job := range jobs {
			r.await(job, status.RunSucceeded)
		}
	})
}

func TestAStoreThatRefusesWritesForLongerThanALeaseRepeatsNothing(t *testing.T) {
	t.Parallel()
	r := sharedRig(t).start()
	other := must(app.Open(r.ctx, r.options))
	defer other.Close()
	defer work(t, other)()
	release := r.office.hold("send", 1)
	r.publish(steps(post("send")))
	var jobs []models.Job
	for id := 1; id <= 6; id++ {
		jobs = append(jobs, must(r.request(withID(id))))
	}
	r.awaitCalls("send", 6)
	r.exec("CREATE TRIGGER refuse BEFORE UPDATE ON jobs FOR EACH ROW INSERT INTO no_such_table VALUES (1)")
	r.travel(time.Minute)
	r.settle()
	r.exec("DROP TRIGGER refuse")
	r.settle()
	release()
	for _, job := range jobs {
		r.await(job, status.RunSucceeded)
	}
	r.same("posted", r.office.ids("send"), upTo(6))
}
