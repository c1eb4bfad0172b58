package behaviour

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/mailbox"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
)

var failing = steps(`{id: no, fail: It broke}`)

// retry lets time pass until the notices that are due next have been tried, and returns how much.
func (r *rig) retry() time.Duration {
	r.quiet()
	soonest := r.notices(status.NoticePending)[0]
	for _, notice := range r.notices(status.NoticePending) {
		if notice.Attempts > 0 && (soonest.Attempts == 0 || notice.DueAt < soonest.DueAt) {
			soonest = notice
		}
	}
	r.travel(max(0, soonest.DueAt.Time().Sub(r.Store.Now())))
	r.quiet()
	return soonest.DueAt.Sub(soonest.TriedAt)
}

func TestANoticeArrivesOnceWhenTheMailServerIsBack(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.secondWorker()
		box := r.mailServer()
		box.Stop()
		r.addRecipient(definition.Recipient{Connection: "mail", To: []string{"OPS@example.com"}})
		r.publish(failing, "notify: [{events: [failed, recovered], connection: mail, to: [ops@example.com]}]")
		run := r.run(status.RunFailed)
		r.same("delays", []time.Duration{r.retry(), r.retry(), r.retry()}, "[2s 3s 4.5s]")
		r.says(r.survey().Stuck[0].Error, "connection refused")

		r.publish(rows(1), steps(post("send")), "notify: [{connection: mail, to: [ops@example.com]}]")
		r.run(status.RunSucceeded)
		r.until("the recovery", func() bool { return len(r.notices()) == 2 })
		r.restart()
		r.quiet()
		check(box.Restart())
		r.travel(48 * time.Hour)
		r.until("both letters", func() bool { return len(r.notices(status.NoticeSent)) == 2 })
		letters := lettersTo(box, "ops@example.com")
		r.same("letters", []any{box.Received(), letters[0].Subject, letters[1].Subject}, "[2 sample: a run failed sample: recovered]")
		r.says(letters[0].Text, "It broke", "/runs/"+run.ID.String())
		r.same("entries", len(r.survey().Stuck), 0)
	})
}

func TestADeadRecipientHoldsUpNoOtherAndEachTryHasTheSameKey(t *testing.T) {
	inBothModes(t, func(r *rig) {
		box := r.mailServer()
		var cut atomic.Bool
		box.Refuse(func(stage mailbox.Stage, address string) int {
			switch {
			case address == "gone@example.com":
				return 550
			case address == "unsure@example.com" && stage == mailbox.Content && !cut.Swap(true):
				return mailbox.HangUp
			}
			return 0
		})
		r.office.hold("silent", 0)
		r.office.failFirst("hook", 1, answer{status: 429, header: map[string]string{"Retry-After": "20"}})
		r.publish(failing, "notify: [{url: OFFICE/silent}, {connection: mail, to: [gone@example.com, ops@example.com, unsure@example.com]}, {url: OFFICE/hook}]")
		r.run(status.RunFailed)
		tried := func(n int) func() bool {
			return func() bool {
				done := 0
				for _, notice := range r.notices() {
					if notice.Claim.IsZero() {
						done += notice.Attempts
					}
				}
				return done >= n
			}
		}
		r.until("four tries", tried(4))
		r.same("letters while a webhook hangs", len(lettersTo(box, "ops@example.com")), 1)
		r.travel(2 * time.Second)
		r.until("two more", tried(6))
		r.same("calls within Retry-After", len(r.hooked("hook")), 1)
		r.travel(20 * time.Second)
		r.awaitCalls("hook", 2)
		unsure := lettersTo(box, "unsure@example.com")
		r.same("the repeated Message-ID", unsure[1].Header.Get("Message-ID"), unsure[0].Header.Get("Message-ID"))
		r.same("another recipient's", unsure[0].Header.Get("Message-ID") == lettersTo(box, "ops@example.com")[0].Header.Get("Message-ID"), false)
		r.same("the repeated notice", r.hooked("hook")[1], r.hooked("hook")[0])
	})
}

func TestACrashLosesNoNoticeAndACleanShutdownRepeatsNone(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.hold("hook", 0)
		r.publish(every(60), failing, notifyHook)
		r.stopWorker()
		must(r.Control.CancelJob(r.ctx, admin, r.schedule().ID))
		r.cutOff() // with the event stored, and not yet folded
		r.startWorker()
		r.awaitCalls("hook", 1)
		release := r.office.hold("hook", 0)
		r.crash() // with the notice in flight
		r.settle()
		r.same("calls within the lease", len(r.hooked("hook")), 1)
		r.travel(time.Minute)
		r.awaitCalls("hook", 2)
		time.AfterFunc(30*time.Millisecond, release)
		r.restart()
		r.travel(time.Hour)
		r.heard("cycle_stopped×1 cycle_stopped×1")
		r.same("notices", []any{len(r.notices(status.NoticeSent)), r.hooked("hook")[1].ID}, []any{1, r.hooked("hook")[0].ID})
	})
}

func TestSeveralWorkersSendEachNoticeOnce(t *testing.T) {
	t.Parallel()
	r := sharedRig(t).start()
	r.secondWorker()
	r.secondWorker()
	for _, path := range []string{"hook", "other"} {
		r.addRecipient(definition.Recipient{URL: r.office.URL + "/" + path})
	}
	var jobs []models.Job
	for i := range 15 {
		r.publishAs(fmt.Sprint("p", i), failing, notifyHook)
		jobs = append(jobs, must(r.request(control.JobRequest{Process: fmt.Sprint("p", i)})))
	}
	for _, job := range jobs {
		r.await(job, status.RunFailed)
	}
	for _, path := range []string{"hook", "other"} {
		r.heardAt(path, strings.TrimSpace(strings.Repeat("failed×1 ", 15)))
	}
}

func TestAMissingConnectionFailsNoRunShowsAndItsNoticesWait(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("send", 2)
		r.publish(rows(2), steps(post("send")), "notify: [{connection: slack}]")
		r.same("missing", must(r.Catalog.MissingForNotices(r.ctx, process)), "[{{slack http} [sample] false}]")
		r.run(status.RunPartial)
		r.quiet()
		r.says(r.notices(status.NoticePending)[0].Error, `no connection "slack"`)

		r.office.always("T01/secret-token", answer{status: 404, body: `"nothing at /T01/secret-token; is secret-token revoked?"`})
		check(r.Catalog.SaveConnection(r.ctx, admin, &connect.Connection{Name: "slack", Type: connect.HTTP, BaseURL: r.office.URL + "/T01/secret-token"}))
		r.retry()
		r.same("the error", r.notices()[0].Error, strings.TrimPrefix(r.office.URL, "http://")+" answered 404: nothing at ***; is *** revoked?")
		r.same("missing", len(must(r.Catalog.MissingForNotices(r.ctx, ""))), 0)
		r.refuses(r.Catalog.DeleteConnection(r.ctx, admin, "slack"), fault.Conflict, "used by sample")

		r.publish(rows(2), steps(post("send")))
		r.quiet()
		r.says(r.notices(status.NoticeDropped)[0].Error, "recipient was removed")
	})
}

func TestANoticeIsGivenUpAfterDaysFollowsAMendedAddressAndIsRemovedWhenOld(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("wrong", refused(404))
		recipient := r.addRecipient(definition.Recipient{URL: r.office.URL + "/wrong"})
		r.publish(failing)
		r.run(status.RunFailed)
		for range 9 {
			r.quiet()
			r.same("given up too soon", len(r.notices(status.NoticeFailed)), 0)
			r.travel(14 * time.Hour)
		}
		r.quiet()
		stuck := r.survey().Stuck[0]
		r.same("the entry", []any{stuck.Status, stuck.Attempts, stuck.Notices}, "[failed 10 1]")

		must(r.Notifier.SaveRecipient(r.ctx, admin, notify.Edit{ID: recipient.ID, Recipient: definition.Recipient{URL: r.office.URL + "/hook"}}))
		must(r.Notifier.RetryNotices(r.ctx, admin, stuck.ID))
		r.heard("failed×1")
		r.refuses(errorOf(r.Notifier.DropNotices(r.ctx, admin, stuck.ID)), fault.Conflict, "sent already")
		r.publish(rows(1), steps(post("send")))
		r.run(status.RunSucceeded)
		r.heard("failed×1 recovered×1")

		r.travel(31 * 24 * time.Hour)
		r.restart()
		r.until("the removal", func() bool { return len(r.notices()) == 0 })
		r.same("the trouble", must(r.read().Trouble(process, "failed")).LastAt, models.Instant(0))
	})
}
