package behaviour

import (
	"fmt"
	"testing"
	"time"

	"github.com/baton/baton/models/status"
)

func TestResumeWorksOutAgainOnlyTheDueTimesThatWereEdited(t *testing.T) {
	for name, timed := range map[string]string{
		"wait":       steps(`{id: nap, wait: %s}`),
		"after":      `after: [{id: nap, wait: %s}]` + "\n" + steps(post("send")),
		"variable":   "variables: {gap: %s}\n" + steps(`{id: nap, for_each: "[1]", wait: {for: "{{ vars.gap }}"}}`),
		"expression": `schedule: {expression: '"%s"'}` + "\n" + steps(post("send")),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t).start()
			r.publish(rows(1), fmt.Sprintf(timed, "9h"))
			run := r.await(r.schedule(), status.RunWaiting)
			due := run.WakeAt
			resumeWith := func(gap, title string) {
				stopped := must(r.Control.StopRun(r.ctx, admin, run.ID))
				r.travel(time.Hour)
				r.publish(rows(1), "title: "+title, fmt.Sprintf(timed, gap))
				run = r.await(r.resume(stopped), status.RunWaiting)
			}
			resumeWith("9h", "Renamed")
			r.same("after another edit it is due", run.WakeAt, due)
			for _, hours := range []int{2, 20} {
				resumeWith(fmt.Sprintf("%dh", hours), "Retimed")
				r.same("it is due in", run.WakeAt.Time().Sub(r.Store.Now()).Round(time.Minute), time.Duration(hours)*time.Hour)
			}
		})
	}
}

func TestATestKeepsToItsDraftsLimitWhereNoneIsPublished(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.morning()
		r.draft(rows(5), "daily_spend_limit: 2", "on_limit: fail", steps(post("send", "cost: 1")))
		r.test(trial{Real: true}, status.RunPartial)
		r.same("calls and spend", []any{len(r.office.calls("send")), r.spent().Today}, "[2 2.00]")
	})
}
