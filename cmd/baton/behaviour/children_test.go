package behaviour

import (
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

const (
	callable  = "callable: true"
	callChild = `{id: call, run_process: {process: child, payload: "{{ record }}"}}`
)

func (r *rig) children(run models.Run) []models.Job {
	return must(r.read().ChildJobs(run.ID, models.Paging{Limit: 1000})).Items
}

func TestEachRecordGetsItsOwnChildsOutput(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const n = 40
		r.publishAs("child", callable, steps(`{id: twice, set: {n: "{{ record.id * 2 }}"}}`), `output: {n: "{{ steps.twice.n }}"}`)
		r.publish(rows(n), steps(callChild, tell("got", `{id: "{{ steps.call.n / 2 }}"}`)))
		run := r.run(status.RunSucceeded)
		r.same("outputs and children", []any{r.office.ids("got"), len(r.children(run))}, []any{upTo(n), n})
	})
}

func TestAChildThatWaitsAndThenFailsFailsItsParentAndIsResumedWithIt(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("close", 1)
		r.publishAs("child", callable, steps(post("book"), `{id: nap, wait: 1h}`, post("close")))
		r.publish(rows(1), steps(callChild, post("done")))
		job := r.schedule()
		r.await(r.children(r.await(job, status.RunWaiting))[0], status.RunWaiting)
		r.crash()
		r.travel(time.Hour)
		failed := r.await(job)
		r.says(failed.Error, "step call: child failed: step close", "422")
		r.office.reject("close")
		resumed := r.await(r.resume(failed), status.RunSucceeded)
		r.same("calls", []any{r.office.ids("book"), r.office.ids("close"), r.office.ids("done"), r.children(resumed)[0].Origin}, "[[1] [1 1] [1] resume]")
	})
}

func TestAParentTakesTheOutcomeOfAChildThatAPersonResumed(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("close", 1)
		r.publishAs("child", callable, steps(post("close")), "output: 7")
		r.publish(rows(1), steps(callChild, tell("done", `{id: "{{ steps.call }}"}`)))
		failed := r.run(status.RunFailed)
		r.office.reject("close")
		r.await(r.resume(r.await(r.children(failed)[0])), status.RunSucceeded)
		r.await(r.resume(failed), status.RunSucceeded)
		r.same("calls", []any{r.office.ids("close"), r.office.ids("done")}, "[[1 1] [7]]")
	})
}

func TestAChildIsTriedAgainWithoutRepeatingItsChanges(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.failFirst("close", 1, refused(422))
		r.publishAs("child", callable, steps(`{id: check, if: record.id == 0, fail: no id}`, post("book"), post("close")))
		call := `{id: call, retry: {attempts: 2, delay: 0}, run_process: {process: child, payload: {id: "{{ record.n }}"}}}`
		r.publish(`source: {rows: [{id: 1, n: 0}]}`, once, steps(call))
		r.says(r.run(status.RunFailed).Error, "no id", "tried 2 times")
		r.publish(`source: {rows: [{id: 1, n: 5}]}`, once, steps(`{id: call, retry: {attempts: 2, delay: 0}, run_process: {process: child, payload: {id: "{{ record.n }}"}}}`))
		r.run(status.RunSucceeded)
		r.same("calls", []any{r.office.ids("book"), r.office.ids("close")}, "[[5] [5 5]]")
	})
}

func TestAPartialChildFailsItsParentUnlessAllowed(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publishAs("child", callable, rows(2), steps(`{id: odd, if: record.id == 2, fail: ledger closed}`), `output: "{{ run.counts.failed }}"`)
		r.publish(steps(`{id: lenient, run_process: {process: child, allow_partial: true}}`, `{id: strict, run_process: child}`))
		record := r.records(r.run(status.RunFailed))[0]
		r.same("the output", string(record.Steps[0].Output), "1")
		r.says(record.Note, "strict", "partial", "ledger closed")
	})
}

func TestAChildMustBeThereCallableUnpausedAndNotTooDeep(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), steps(callChild))
		r.says(r.run(status.RunFailed).Error, `no process "child"`)
		r.publishAs("child", steps(post("send")))
		r.says(r.run(status.RunFailed).Error, "callable: true")
		r.publishAs("child", callable, steps(post("send"), callChild))
		r.says(r.run(status.RunFailed).Error, "nested 10 deep")
		r.same("children", len(r.office.calls("send")), 10)
		must(r.Control.PauseProcess(r.ctx, admin, "child"))
		r.says(r.run(status.RunFailed).Error, "child is paused")
	})
}

func TestStoppingARunStopsTheChildrenItWaitsForAndStoppingAChildFailsItsParent(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publishAs("grandchild", callable, steps(`{id: nap, wait: 1h}`))
		r.publishAs("child", callable, steps(`{id: call, run_process: grandchild}`))
		r.publish(rows(1), steps(`{id: later, schedule_process: {process: grandchild, at: 2h}}`, callChild))
		start := func() (models.Job, models.Run, models.Run) {
			job := r.schedule()
			child := r.await(r.children(r.await(job, status.RunWaiting))[1], status.RunWaiting)
			return job, child, r.await(r.children(child)[0], status.RunWaiting)
		}
		job, child, grandchild := start()
		parent := must(r.Control.StopRun(r.ctx, admin, r.await(job, status.RunWaiting).ID))
		r.same("statuses", []any{must(r.read().Run(child.ID)).Status, must(r.read().Run(grandchild.ID)).Status, r.children(parent)[0].Status}, "[stopped stopped scheduled]")

		job, _, grandchild = start()
		must(r.Control.StopRun(r.ctx, admin, grandchild.ID))
		r.says(r.await(job).Error, "grandchild was stopped")
	})
}

func TestAScheduledChildKeepsItsVersionOutlivesAPauseAndCanBeCancelled(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publishAs("child", callable, every(5), steps(post("old")))
		r.publish(`source: {rows: [{id: 1, at: 1h}, {id: 2, at: 1h}, {id: 3, at: 9s}, {id: 4, at: "2099-01-01T09:00:00"}]}`, "concurrency: 1",
			steps(`{id: later, schedule_process: {process: child, at: "{{ record.at }}", payload: "{{ record }}"}}`))
		run := r.run(status.RunPartial)
		jobs, records := r.children(run), r.records(run)
		r.says(string(records[0].Steps[0].Output), jobs[0].ID.String())
		r.says(records[2].Note, "10 seconds")
		r.says(records[3].Note, "zone")
		must(r.Control.CancelJob(r.ctx, admin, jobs[1].ID))
		r.publishAs("child", callable, every(5), steps(post("new")))
		must(r.Control.PauseProcess(r.ctx, admin, "child"))
		r.travel(time.Hour)
		r.same("what follows it", r.await(jobs[0], status.RunSucceeded).NextJobID.IsZero(), true)
		r.same("calls", []any{r.office.ids("old"), r.office.ids("new")}, "[[1] []]")
	})
}

func TestASecretStaysHiddenAcrossStepsWaitsAndChildren(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const secret = "plum-4471-token"
		r.office.always("login", ok(`{"token":"`+secret+`"}`))
		r.office.route("echo", func(c call) answer { return answer{status: 422, body: c.Body} })
		r.publishAs("child", callable, steps(`{id: say, log: "got {{ record.token }}"}`, tell("use", `"{{ record.token }}"`)), `output: "{{ record }}"`)
		r.publish(steps(tell("login", "{}", "secret: true"), `{id: call, run_process: {process: child, payload: "{{ steps.login.body }}"}}`,
			tell("echo", `{error: "{{ steps.call.token }}"}`)))
		run := r.await(must(r.request(control.JobRequest{})), status.RunFailed)
		r.same("what the steps got", []any{r.office.bodies("use"), r.office.bodies("echo")}, `[["`+secret+`"] [{"error":"`+secret+`"}]]`)
		r.says(run.Error, "***")
		for table, columns := range map[string][]string{
			"runs": {"error", "causes"}, "jobs": {"payload", "sealed"}, "records": {"input", "note", "sealed"},
			"step_results": {"output", "error", "sealed"}, "log_entries": {"message"},
		} {
			for _, column := range columns {
				var values []string
				check(r.DB.Read(r.ctx).Table(table).Where(column+" IS NOT NULL").Pluck(column, &values).Error)
				r.same(table+"."+column+" holds it", strings.Contains(strings.Join(values, ""), secret), false)
			}
		}
	})
}

func TestAChildWhoseFetchFailedRepeatsNoChangeOfItsBefore(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", refused(404))
		r.publishAs("child", callable, `before: [`+tell("open", "{}")+`]`, fetched, steps(post("send")))
		r.publish(rows(1), steps(callChild))
		again := r.await(r.resume(r.run(status.RunFailed)), status.RunFailed)
		r.office.always("list", ok(list(2)))
		r.await(r.resume(again), status.RunSucceeded)
		r.same("calls", []any{len(r.office.calls("open")), r.office.ids("send")}, "[1 [1 2]]")
	})
}
