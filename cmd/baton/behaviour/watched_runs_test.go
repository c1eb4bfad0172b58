package behaviour

import (
	"context"
	"testing"
	"time"

	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// held pauses the process until a watch has its nth event and something has been done, and returns that event's job.
func (r *tray) held(watch models.ID, n int, name, content string, meanwhile func()) models.Job {
	r.t.Helper()
	must(r.Control.PauseProcess(r.ctx, admin, process))
	r.put(name, content)
	job := r.awaitEvents(watch, n)[0].Job
	meanwhile()
	must(r.Control.UnpauseProcess(r.ctx, admin, process))
	return job
}

func TestARunReadsAndMovesJustTheFileThatArrived(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.reads(moving)
		r.put("in/old.csv", csvOf(99))
		watch := r.watch("in/*.csv")
		r.put("in/a.csv", csvOf(1, 2))
		r.put("in/b.csv", csvOf(3))
		events := r.awaitEvents(watch, 2)
		a, b := r.await(events[1].Job, status.RunSucceeded), r.await(events[0].Job, status.RunSucceeded)
		r.same("records, calls and files", []any{a.Total, b.Total, r.office.ids("send"), r.tree()}, "[2 1 [1 2 3] [done/a.csv done/b.csv in/old.csv]]")
		r.same("records of a Requeue", r.await(r.requeue(a), status.RunSucceeded).Total, 2)

		// This one is back before the watch can see that it went.
		job := r.held(watch, 3, "in/c.csv", csvOf(4), func() { r.switchTrigger(watch, false) })
		r.await(job, status.RunSucceeded)
		r.rename("done/c.csv", "in/c.csv")
		r.switchTrigger(watch, true)
		r.same("records of a file that was put back", r.awaitRun(watch, 4, status.RunSucceeded).Total, 1)
	})
}

func TestARunSaysWhatBecameOfAFileThatIsNotAsItArrived(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.reads(moving)
		watch := r.watch("in")

		run := r.await(r.held(watch, 1, "in/a.csv", csvOf(1), func() { r.put("in/a.csv", csvOf(1, 2)) }), status.RunSucceeded)
		r.says(r.logText(run), "changed since it arrived")
		r.same("records", []int{run.Total, r.awaitRun(watch, 2, status.RunSucceeded).Total}, []int{0, 2})

		run = r.await(r.held(watch, 3, "in/a.csv", csvOf(7, 8), func() { r.remove("in/a.csv") }), status.RunFailed)
		r.says(run.Error, "in/a.csv arrived", "no longer there")

		var other models.Run
		run = r.await(r.held(watch, 4, "in/b.csv", csvOf(3), func() { other = r.run(status.RunSucceeded) }), status.RunSucceeded)
		r.says(r.logText(run), "run "+other.ID.String()+" has its records")

		r.put("in/notes.json", `[{"id": 9}]`)
		r.says(r.awaitRun(watch, 5, status.RunFailed).Error, "in/*.csv does not match it")
		r.same("calls and files", []any{r.office.ids("send"), r.tree()}, "[[1 2 3] [done/a.csv done/b.csv in/notes.json]]")
	})
}

func TestRequeueOfAFailedFetchReadsTheSameFileAsItIsNow(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.reads(moving + ", columns: {id: number}")
		r.put("in/old.csv", csvOf(99))
		watch := r.watch("in")
		r.put("in/a.csv", "id,note\none,x\n")
		failed := r.awaitRun(watch, 1, status.RunFailed)
		r.stillHas(watch, 1)
		r.switchTrigger(watch, false)
		failed = r.await(r.requeue(failed), status.RunFailed)
		r.put("in/a.csv", csvOf(1))
		r.await(r.requeue(failed), status.RunSucceeded)
		r.same("calls and files", []any{r.office.ids("send"), r.tree()}, "[[1] [done/a.csv in/old.csv]]")
	})
}

func TestAFileWhoseNameAnotherRunHoldsIsNotPassedOver(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.stopWorker()
		r.Env.Sleep = func(context.Context, time.Duration) error { return nil }
		r.startWorker()
		r.put("in/a.csv", csvOf(1))
		job, holder := r.sealed()
		watch := r.watch("in")
		r.put("in/a.csv", csvOf(22))
		run := r.awaitRun(watch, 1, status.RunFailed)
		r.says(run.Error, "another run has taken", "requeue this run")
		must(r.Control.UnpauseRun(r.ctx, admin, holder.ID))
		r.await(job, status.RunSucceeded)
		r.await(r.requeue(run), status.RunSucceeded)
		r.same("calls and files", []any{r.office.ids("send"), r.tree()}, "[[1 22] [done/a.csv]]")
	})
}

func TestWhichFileASourceReadsForAnEvent(t *testing.T) {
	t.Parallel()
	r := localTray(newRig(t).start())
	r.reads("")
	r.put("in/data.csv", csvOf(3))
	watch := r.watch("in")
	for i, c := range []struct {
		source, name, content string
		want                  []int
	}{
		{"", "in/a.csv", csvOf(1), upTo(1)},
		{`path: "in/{{ trigger.payload.name }}", min_age: 2s`, "in/b.csv", csvOf(2), upTo(2)},
		{`path: "in/{{ replace(trigger.payload.name, '.ready', '.csv') }}"`, "in/data.ready", "", upTo(3)},
		{"path: samples/one.csv", "in/c.csv", csvOf(4), upTo(4)},
	} {
		r.reads(c.source)
		r.put(c.name, c.content)
		r.awaitRun(watch, i+1, status.RunSucceeded)
		r.same("calls with "+c.source, r.office.ids("send"), c.want)
	}

	r.reads("path: elsewhere/*.csv, move_to: in")
	r.put("in/d.csv", csvOf(5))
	r.says(r.awaitRun(watch, 5, status.RunFailed).Error, "each file would be handled again")

	r.reads("path: elsewhere/*.csv")
	forged := r.webhook(triggers.Settings{}).deliver(`{"path": "in/a.csv", "name": "a.csv", "size": 12}`)
	r.same("records for a payload that names a file", r.await(forged, status.RunSucceeded).Total, 0)
}
