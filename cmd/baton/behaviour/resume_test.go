package behaviour

import (
	"fmt"
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

func (r *rig) resume(run models.Run) models.Job { return must(r.resumeSome(run, control.Selection{})) }

func (r *rig) resumeSome(run models.Run, selection control.Selection) (models.Job, error) {
	return r.Control.Resume(r.ctx, admin, run.ID, selection)
}

func TestResumeGoesOnFromTheFailedStepOnTheNewestVersion(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("open", ok(`{"batch":5}`))
		r.office.always("charge", ok(`{"id":77}`))
		r.office.reject("mark", 2)
		before := `before: [` + tell("open", "{}") + `]`
		r.publish(before, every(60), steps(look, post("charge"), post("mark")))
		first := r.await(must(r.request(control.JobRequest{Payload: []byte(list(3))})), status.RunPartial)

		r.publish(before, every(60), steps(look, `{id: new, log: hi}`, post("charge"),
			tell("fixed", `"{{ [record.id, steps.charge.body.id, steps.open.body.batch, len(trigger.payload)] }}"`)))
		second := r.await(r.resume(first), status.RunSucceeded)
		r.same("the new run", []any{second.Origin, second.Total, second.Version, second.CycleID.IsZero(), len(r.nextJobs())}, "[resume 1 2 true 1]")
		r.same("calls", []any{len(r.office.calls("open")), len(r.office.calls("look")), r.office.ids("charge"), r.office.bodies("fixed")}, "[1 3 [1 2 3] [[2,77,5,3]]]")
		r.same("the old run", r.statuses(first), "[completed failed completed]")
		r.refuses(errorOf(r.resumeSome(first, control.Selection{})), fault.Conflict, "resumed already")
		r.refuses(errorOf(r.resumeSome(second, control.Selection{})), fault.Conflict, "nothing is left")
	})
}

func TestResumeRestartsACycleThatItsRunStopped(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("send", refused(500))
		r.publish(rows(1), every(60), steps(post("send")))
		failed := r.run(status.RunFailed)
		r.office.always("send", refused(422))
		again := r.await(r.resume(failed), status.RunFailed)
		r.office.reject("send")
		r.nextAfter(r.await(r.resume(again), status.RunSucceeded), time.Hour)
		keys := r.office.keys("send")
		r.same("kept after a 500, renewed after a 422", []bool{keys[1] == keys[0], keys[2] == keys[1]}, []bool{true, false})
	})
}

func TestRecordsAreResumedByCauseKeyOrIndexEachOnce(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.route("send", func(c call) answer {
			return answer{status: 404 + c.ID%2*18, body: fmt.Sprintf(`{"error":"no account A-%d for user%d@example.com"}`, c.ID*37, c.ID)}
		})
		r.publish(rows(8), "key: record.id", steps(post("send")))
		run := r.run(status.RunFailed)
		r.same("causes", []int{len(run.Causes), run.Causes[0].Count, len(run.Causes[0].Examples)}, []int{2, 4, 3})
		odd := models.CauseOf(r.records(run)[0].Record)
		r.office.reject("send")

		picked := r.await(must(r.resumeSome(run, control.Selection{Indexes: []int{0}, Keys: []string{"2"}})), status.RunSucceeded)
		group := r.await(must(r.resumeSome(run, control.Selection{Cause: odd})), status.RunSucceeded)
		r.refuses(errorOf(r.resumeSome(run, control.Selection{Cause: odd})), fault.Conflict, "none of the selected")
		r.refuses(errorOf(r.resumeSome(run, control.Selection{Keys: []string{"2"}})), fault.Conflict, "none of the selected")
		r.refuses(errorOf(r.resumeSome(run, control.Selection{Keys: []string{}})), fault.Invalid, "no record")
		rest := r.await(r.resume(run), status.RunSucceeded)
		r.same("totals", []int{picked.Total, group.Total, rest.Total, len(r.office.calls("send"))}, []int{2, 3, 3, 16})
	})
}

func TestResumeSkipsAKeyThatALaterRunCompleted(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("send", 1, 2)
		r.publish(rows(2), "key: record.id", steps(post("send")))
		first := r.run(status.RunFailed)
		r.office.reject("send", 2)
		r.run(status.RunPartial)
		r.office.reject("send")
		r.same("records", r.statuses(r.await(r.resume(first), status.RunSucceeded)), "[skipped completed]")
	})
}

func TestResumeUnderOnceRepeatsNothingThatALaterRunDid(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("b", 1)
		r.publish(rows(1), once, steps(post("a"), post("b"), post("c")))
		first := r.run(status.RunFailed)
		r.office.reject("b")
		r.office.reject("c", 1)
		r.run(status.RunFailed)
		r.office.reject("c")
		resumed := r.await(r.resume(first), status.RunSucceeded)
		r.same("calls", []any{r.office.ids("a"), r.office.ids("b"), r.office.ids("c"), resumed.Steps[0].Completed}, "[[1] [1 1] [1 1] 1]")
		r.same("skipped from then on", r.run(status.RunSucceeded).Skipped, 1)
	})
}

func TestAResumeThatFailsBeforeItsRecordsTakesNone(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const n = 1500
		r.office.always("list", ok(list(n)))
		r.publish(fetched, steps(post("send", "if: record.id % 100 == 0"), `{id: check, fail: bad}`))
		first := r.run(status.RunFailed)
		r.publish(fetched, `before: [{id: no, fail: not yet}]`, steps(post("send")))
		broken := r.await(r.resume(first), status.RunFailed)
		r.refuses(errorOf(r.resumeSome(broken, control.Selection{})), fault.Conflict, "Requeue")
		r.publish(fetched, steps(post("send"), `{id: check, set: {a: 1}}`))
		r.same("completed and sent", []int{r.await(r.resume(first), status.RunSucceeded).Completed, len(r.office.calls("send"))}, []int{n, n / 100})
	})
}

func TestResumeGoesOnWithAFailedAfterOverTheSameRecords(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("digest", refused(503))
		r.publish(rows(2), steps(post("send")), `after: [`+tell("close", "{}")+`, `+tell("digest", `"{{ [run.counts.completed, len(records)] }}"`)+`]`)
		first := r.run(status.RunFailed)
		second := r.await(r.resume(first), status.RunFailed)
		r.office.reject("digest")
		r.await(r.resume(second), status.RunSucceeded)
		r.same("calls", []any{r.office.ids("send"), len(r.office.calls("close")), r.office.bodies("digest")}, "[[1 2] 1 [[2,2] [2,2] [2,2]]]")
		r.refuses(errorOf(r.resumeSome(first, control.Selection{})), fault.Conflict, "resumed already")
	})
}

func TestResumeKeepsDueTimesMendsKeysAndRepeatsWhatWasInDoubt(t *testing.T) {
	inBothModes(t, func(r *rig) {
		source := `source: {rows: [{id: 1, ref: a, at: 1h}, {id: 2, at: ""}, {id: 3, ref: c, at: ""}]}`
		release := r.office.hold("pay", 3)
		r.publish(source, "key: record.ref", "schedule: {expression: record.at}", steps(post("pay", "on_interrupt: fail")))
		job := r.schedule()
		r.awaitCalls("pay", 1)
		r.crash()
		release()
		stopped := must(r.Control.StopRun(r.ctx, admin, r.await(job, status.RunWaiting).ID))

		r.publish(source, `key: record?.ref ?? "none"`, "schedule: {expression: record.at}", steps(post("pay", "on_interrupt: fail")))
		job = r.resume(stopped)
		waiting := r.await(job, status.RunWaiting)
		r.same("records", []any{r.statuses(waiting), r.records(waiting)[1].Key}, "[[delayed completed completed] none]")
		r.travel(time.Hour)
		r.await(job, status.RunSucceeded)
		r.same("paid", r.office.ids("pay"), []int{1, 2, 3, 3})
	})
}
