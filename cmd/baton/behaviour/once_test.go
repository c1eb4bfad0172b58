package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

const once = "key: record.id\nonce: true"

func (o *office) keys(path string) (keys []string) {
	for _, c := range o.calls(path) {
		keys = append(keys, c.Key)
	}
	return keys
}

func TestOnceRereadsForAFailedKeyAndRepeatsNoChange(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("charge", ok(`{"id":77}`))
		r.office.reject("mark", 2)
		mark := tell("mark", `{id: "{{ record.id }}", charge: "{{ steps.charge.body.id }}"}`)
		r.publish(rows(3), once, steps(look, post("charge"), mark))
		first := r.run(status.RunPartial)
		r.run(status.RunPartial)

		r.office.reject("mark")
		r.publish(rows(3), once, steps(`{id: new, log: hello}`, look, post("charge"), mark))
		third := r.run(status.RunSucceeded)
		r.same("records", r.statuses(third), "[skipped completed skipped]")
		r.same("calls", []any{len(r.office.calls("look")), r.office.ids("charge"), r.office.ids("mark")}, "[5 [1 2 3] [1 2 2 2 3]]")
		r.same("the kept output", r.office.bodies("mark")[4], `{"charge":77,"id":2}`)
		r.same("where it was done", r.records(third)[1].Steps[2].Detail.From, first.ID)
		r.same("records after that", r.statuses(r.run(status.RunSucceeded)), "[skipped skipped skipped]")
	})
}

func TestOnceKeepsTheIdempotencyKeyUntilADefiniteRefusal(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), once, steps(post("pay")))
		for _, code := range []int{500, 429, 409, 422, 422} {
			r.office.always("pay", refused(code))
			r.run(status.RunFailed)
		}
		keys := r.office.keys("pay")
		r.same("while in doubt", keys[1:4], []string{keys[0], keys[0], keys[0]})
		r.same("renewed", keys[4] != keys[0], true)
	})
}

func TestOnceComparesKeysByteForByteAndSkipsRepeats(t *testing.T) {
	inBothModes(t, func(r *rig) {
		long := strings.Repeat("x", 300)
		var items []string
		for _, key := range []string{"a", "A", "ä", "a ", long + "1", long + "2", "a", long + "1", "", " "} {
			items = append(items, fmt.Sprintf(`{"id":%q}`, key))
		}
		r.office.always("list", ok("["+strings.Join(items, ",")+`,{"id":null}]`))
		r.publish(fetched, once, steps(`{id: a, log: hi}`))
		run := r.run(status.RunPartial)
		r.same("counts", []int{run.Completed, run.Skipped, run.Failed}, []int{6, 2, 3})
		r.says(r.records(run)[6].Note, "same key")
		r.says(r.records(run)[8].Note, "empty")
		r.same("skipped next time", r.run(status.RunPartial).Skipped, 8)
	})
}

func TestOnceDoesNotRememberAFilteredKeyAndForgetsInTime(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(2), "key: record.id", "once: 7d", steps(`{id: due, filter: record.id == 1}`, post("send")))
		r.run(status.RunSucceeded)
		r.same("remembered", len(must(r.read().RememberedKeys(process, "", models.Paging{})).Items), 1)
		r.travel(6 * 24 * time.Hour)
		r.publish(rows(2), "key: record.id", "once: 7d", steps(post("send")))
		r.same("after six days", r.statuses(r.run(status.RunSucceeded)), "[skipped completed]")
		r.travel(25 * time.Hour)
		r.same("after seven", r.statuses(r.run(status.RunSucceeded)), "[completed skipped]")
		r.same("a fresh key for the repeat", r.office.keys("send")[0] != r.office.keys("send")[2], true)
	})
}

func TestRunsAtOnceShareNoKey(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const n = 1500
		r.office.always("list", ok(list(n)))
		r.publish(fetched, once, steps(post("send", "if: record.id % 50 == 0")))
		completed, jobs := 0, []models.Job{r.schedule(), r.schedule(), r.schedule()}
		for _, job := range jobs {
			completed += r.await(job, status.RunSucceeded).Completed
		}
		r.same("completed and sent", []int{completed, len(r.office.calls("send"))}, []int{n, n / 50})
	})
}

func TestAWaitingRunHoldsItsKeysUntilItIsStopped(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), once, `schedule: {expression: '"1h"'}`, steps(post("send")))
		waiting := r.await(r.schedule(), status.RunWaiting)
		r.publish(rows(1), once, steps(post("send")))
		r.says(r.records(r.run(status.RunSucceeded))[0].Note, "Another run")
		r.refuses(errorOf(r.Control.ForgetKey(r.ctx, admin, process, "1")), fault.Conflict, waiting.ID.String())
		must(r.Control.StopRun(r.ctx, admin, waiting.ID))
		r.same("completed", r.run(status.RunSucceeded).Completed, 1)
	})
}

func TestAForgottenKeyIsHandledAgain(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(12), once, steps(post("send")))
		r.publishAs("other", rows(1), once, steps(post("other")))
		r.run(status.RunSucceeded)
		r.same("another process's keys", r.await(must(r.request(control.JobRequest{Process: "other"}))).Completed, 1)
		var found []string
		for paging := (models.Paging{Limit: 3}); found == nil || paging.Cursor != ""; {
			page := must(r.read().RememberedKeys(process, "1", paging))
			for _, holder := range page.Items {
				found = append(found, holder.Key)
			}
			paging.Cursor = page.Next
		}
		r.same("keys that begin with 1", found, "[1 10 11 12]")
		must(r.Control.ForgetKey(r.ctx, admin, process, "1"))
		r.refuses(errorOf(r.Control.ForgetKey(r.ctx, admin, process, "1")), fault.NotFound, `"1"`)
		r.same("completed", r.run(status.RunSucceeded).Completed, 1)
	})
}

func TestAGuardedStepCaughtByACrashIsNeverRepeatedByItself(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("pay", 2)
		r.publish(rows(2), once, "concurrency: 1", steps(post("pay", "on_interrupt: fail")))
		job := r.schedule()
		r.awaitCalls("pay", 2)
		r.crash()
		release()
		r.says(r.records(r.await(job, status.RunPartial))[1].Note, "outcome unknown", "Resume")
		r.says(r.records(r.run(status.RunPartial))[1].Note, "outcome unknown")
		r.same("paid", r.office.ids("pay"), []int{1, 2})
	})
}

func TestAKeyIsTheSameWhateverSecretsARunKnows(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(`before: [`+tell("login", "{}", "secret: true")+`]`, `source: {rows: [{id: 3600}, {id: INV-2027-000123}]}`, once, steps(post("send")))
		for _, answer := range []string{`{"expires_in":3600,"last":"INV-2027-000123"}`, `{"expires_in":3599}`} {
			r.office.always("login", ok(answer))
			r.run(status.RunSucceeded)
		}
		r.same("calls", len(r.office.calls("send")), 2)
	})
}
