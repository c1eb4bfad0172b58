package behaviour

import (
	"testing"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

func (r *rig) approvals(n int) (open []models.Approval) {
	r.t.Helper()
	r.until("approvals", func() bool {
		open = r.openApprovals()
		return len(open) == n
	})
	return open
}

func TestAWaitOutlastsACrashAndStartsNoEarlier(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(`before: [{id: first, wait: 1h}]`, rows(2),
			steps(post("a"), `{id: nap, wait: {for: "{{ record.id }}h"}}`, `{id: past, wait: {until: "2020-01-01T00:00:00Z"}}`, post("b")),
			`after: [{id: last, wait: {until: "{{ now() + duration('1h') }}"}}, `+tell("digest", "{}")+`]`)
		job := r.schedule()
		for _, want := range []string{"[[] []]", "[[1 2] []]", "[[1 2] [1]]", "[[1 2] [1 2]]"} {
			r.until("the next wait", func() bool { return r.await(job, status.RunWaiting).WakeAt > models.At(r.Store.Now()) })
			r.crash()
			r.travel(59 * time.Minute)
			r.settle()
			r.same("calls", []any{r.office.ids("a"), r.office.ids("b")}, want)
			r.same("digests", len(r.office.calls("digest")), 0)
			r.travel(time.Minute)
		}
		r.same("attempts at the wait", r.records(r.await(job, status.RunSucceeded))[0].Steps[1].Attempts, 1)
	})
}

func TestAnApprovalHoldsOneRecordUntilTheRightPersonAnswers(t *testing.T) {
	inBothModes(t, func(r *rig) {
		boss := accounts.Actor{Name: "Boss@example.com", Role: accounts.Operator}
		r.publish(rows(4), "concurrency: 1", steps(
			`{id: ask, if: record.id > 1, retry: {attempts: 3}, approval: {message: "Pay {{ record.id }}?", approvers: boss@example.com, expires: 1d}}`,
			tell("pay", `{id: "{{ record.id }}", note: "{{ steps.ask?.comment }}"}`)))
		job := r.schedule()
		r.await(job, status.RunWaiting)
		r.crash()
		open := r.approvals(3)
		r.same("asked, and paid", []any{open[0].Message, r.office.ids("pay")}, "[Pay 2? [1]]")
		r.refuses(errorOf(r.Control.Approve(r.ctx, admin, open[0].ID, "")), fault.Forbidden, "boss@example.com")
		must(r.Control.Approve(r.ctx, boss, open[0].ID, "fine"))
		r.refuses(errorOf(r.Control.Reject(r.ctx, boss, open[0].ID, "")), fault.Conflict, "approved it already")
		must(r.Control.Reject(r.ctx, boss, open[1].ID, "too much"))
		r.awaitCalls("pay", 2)
		r.await(job, status.RunWaiting)
		r.travel(24 * time.Hour)
		r.refuses(errorOf(r.Control.Approve(r.ctx, boss, open[2].ID, "")), fault.Conflict, "expired")
		run := r.await(job, status.RunPartial)
		r.says(r.records(run)[2].Note, "rejected by Boss@example.com: too much")
		r.says(r.records(run)[3].Note, "expired")
		r.same("paid", r.office.bodies("pay"), `[{"id":1,"note":null} {"id":2,"note":"fine"}]`)
		r.resume(run)
		r.approvals(2)
	})
}

func TestAnAnswerReachesARunThatIsBusyOrPaused(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("pay", 3)
		r.publish(rows(3), steps(`{id: ask, if: record.id < 3, approval: Sure?}`, post("pay")))
		job := r.schedule()
		open := r.approvals(2)
		must(r.Control.Approve(r.ctx, admin, open[0].ID, ""))
		r.awaitCalls("pay", 2)
		release()
		run := r.await(job, status.RunWaiting)
		r.same("a wait for a person needs no job", []any{run.WakeAt, run.ActiveJobID.IsZero()}, []any{models.Instant(0), true})
		must(r.Control.PauseRun(r.ctx, admin, run.ID))
		must(r.Control.Approve(r.ctx, admin, open[1].ID, ""))
		r.settle()
		r.same("paid while paused", len(r.office.calls("pay")), 2)
		must(r.Control.UnpauseRun(r.ctx, admin, run.ID))
		r.await(job, status.RunSucceeded)
	})
}
