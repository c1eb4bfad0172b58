package behaviour

import (
	"fmt"
	"testing"
	"time"

	"github.com/baton/baton/models/status"
)

func TestACycleThatFailsEachMinuteIsFoldedUntilItsCauseChanges(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.secondWorker()
		r.office.route("send", func(c call) answer {
			return answer{status: 422, body: fmt.Sprintf(`"lock %d is held"`, c.At.UnixNano())}
		})
		r.publish("schedule: {period_minutes: 1, continue_on_failure: true}", rows(1), steps(post("send")), notifyHook)
		r.run(status.RunFailed)
		r.says(r.heard("failed×1").Next, "The next run")
		for range 4 {
			r.nextRun(status.RunFailed)
		}
		r.heard("failed×1")
		must(r.Control.PauseProcess(r.ctx, admin, process))
		r.travel(time.Minute)
		r.says(r.heard("failed×1 failed×4").Text, "4 runs failed", "That makes 5 since")
		must(r.Control.UnpauseProcess(r.ctx, admin, process))

		r.office.always("send", refused(403))
		r.nextRun(status.RunFailed)
		r.says(r.heard("failed×1 failed×4 failed×1").Cause, "answered 403")
		r.nextRun(status.RunFailed)
		r.office.always("send", ok("{}"))
		r.nextRun(status.RunSucceeded)
		r.says(r.heard("failed×1 failed×4 failed×1 recovered×7").Text, "7 runs failed")
		r.office.always("send", refused(403))
		r.nextRun(status.RunFailed)
		r.heard("failed×1 failed×4 failed×1 recovered×7 failed×1")
	})
}

func TestManyChildrenFailingAlikeMakeTwoNoticesAtMost(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.secondWorker()
		r.publishAs("child", callable, steps(`{id: no, fail: "invoice {{ record.id }} is locked"}`), notifyHook)
		r.publish(rows(16), steps(callChild))
		r.run(status.RunFailed)
		r.same("at most two", r.counted(status.EventFailed, 16) <= 2, true)
	})
}

func TestManyRecordsMeetingALimitAreCountedAndLeaveWhenUnpaused(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.morning()
		r.limit(2, "")
		r.publish(rows(200), steps(`{id: pay, cost: 1, set: {a: 1}}`), notifyHook)
		job := r.schedule()
		run := r.await(job, status.RunWaiting)
		r.same("at most two", r.counted(status.EventSpendLimit, 198) <= 2, true)
		r.says(r.hooked("hook")[0].Text, "workspace daily spend limit of 2.00 is reached", "00:00 UTC", "unpause")
		r.same("the entry", []any{r.survey().Limited[0].RunID, r.survey().Limited[0].Runs}, []any{run.ID, 1})
		r.limit(200, "")
		r.stopWorker()
		must(r.Control.UnpauseRun(r.ctx, admin, run.ID))
		r.same("entries", len(r.survey().Limited), 0)
		r.startWorker()
		r.await(job, status.RunSucceeded)
	})
}

func TestApprovalsAreCountedAndEachApproverHearsOfTheirOwn(t *testing.T) {
	inBothModes(t, func(r *rig) {
		box := r.mailServer()
		ask := `{id: sign, approval: {message: "Pay {{ record.id }}?", approvers: ["{{ record.id == 7 ? 'seventh' : 'rest' }}@example.com", Listed@example.com]}}`
		r.publish(rows(60), steps(ask), "notify: [{url: OFFICE/hook}, {connection: mail, to: listed@example.com}]")
		r.await(r.schedule(), status.RunWaiting)
		notices := r.counted(status.EventApprovalRequested, 60)
		r.same("at most two", notices <= 2, true)
		r.same("letters to an approver who is on the list", len(lettersTo(box, "listed@example.com"))+len(lettersTo(box, "Listed@example.com")), notices)
		r.same("letters to the approver of 59", []bool{len(lettersTo(box, "rest@example.com")) >= 1, len(lettersTo(box, "rest@example.com")) <= 2}, "[true true]")
		own := lettersTo(box, "seventh@example.com")
		r.same("letters to the approver of one", len(own), 1)
		r.says(own[0].Text, "an approval is waiting", "Pay 7?", "/approvals?process=sample")
		r.same("the entry", r.survey().Asking[0].Approvals, 60)
	})
}
