package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func TestEveryStepOfEveryRecordIsOnRecord(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", ok(`[{"id":1,"n":9007199254740993},{"id":2,"n":0.1},{"id":3,"n":1},{"id":4,"n":2}]`))
		r.publish(fetched, `key: '"k" + string(record.id)'`, "variables: {fee: 0.2}", steps(
			`{id: keep, filter: record.id != 3}`,
			`{id: add, set: {sum: "{{ record.n + vars.fee }}"}}`,
			`{id: odd, if: record.id == 4, fail: "no good: {{ steps.add.sum }}"}`,
			`{id: say, log: "sum {{ steps.add.sum }}"}`))
		run := r.run(status.RunPartial)
		r.same("counts", []int{run.Total, run.Completed, run.Failed, run.Skipped}, []int{4, 2, 1, 1})
		r.same("step counts", []int{run.Steps[1].Completed, run.Steps[2].Skipped, run.Steps[2].Error}, []int{3, 2, 1})
		records := r.records(run)
		r.same("records", r.statuses(run), "[completed completed skipped failed]")
		r.same("input", string(records[0].Input), `{"id":1,"n":9007199254740993}`)
		r.same("outputs", string(records[0].Steps[1].Output)+string(records[1].Steps[1].Output), `{"sum":9007199254740993.2}{"sum":0.3}`)
		r.same("steps of a failed record", stepStatuses(records[3]), "[completed completed error waiting]")
		r.says(records[3].Note, "odd", "no good: 2.2")
		r.says(records[2].Note, "keep")

		logged := must(r.read().Log(models.LogFilter{RunID: run.ID, Level: status.LevelError}, models.Paging{})).Items
		r.same("the error's entry", []string{logged[0].Step, logged[0].Key}, []string{"odd", "k4"})
		r.same("entries found by text", len(must(r.read().Log(models.LogFilter{Text: "SUM 0.3"}, models.Paging{})).Items), 1)
	})
}

func TestKeysAreFoundByteForByte(t *testing.T) {
	inBothModes(t, func(r *rig) {
		long := strings.Repeat("x", 300)
		keys := []string{"a", "A", "ä", "a ", "'%_\\", long + "1", long + "2"}
		var items []string
		for _, key := range keys {
			items = append(items, fmt.Sprintf(`{"ref":%q}`, key))
		}
		r.office.always("list", ok("["+strings.Join(items, ",")+`,{"other":1}]`))
		r.publish(fetched, "key: record.ref", steps(`{id: a, set: {b: 1}}`))
		run := r.run(status.RunPartial)
		for i, key := range keys {
			found := must(r.read().Records(run, models.RecordFilter{Key: key}, models.Paging{})).Items
			r.same("records with key "+key, []int{len(found), found[0].Index}, []int{1, i})
		}
		r.same("runs with the key", len(must(r.read().Runs(models.RunFilter{Key: "ä"}, models.Paging{})).Items), 1)
		r.same("runs with another", len(must(r.read().Runs(models.RunFilter{Key: "Ä"}, models.Paging{})).Items), 0)
		r.says(r.records(run)[len(keys)].Note, "key", "ref")
	})
}

func TestARunLargerThanABatchHandlesEachRecordOnceAndListsThemInOrder(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const n = 2500
		r.office.always("list", ok(list(n)))
		r.publish(fetched, "concurrency: 32", steps(post("send", "if: record.id % 10 == 0"), `{id: b, set: {c: "{{ record.id }}"}}`))
		run := r.run(status.RunSucceeded)
		r.same("counts", []int{run.Completed, run.Steps[1].Completed, len(r.office.calls("send"))}, []int{n, n, n / 10})
		seen := 0
		for paging := (models.Paging{Limit: 1000}); seen == 0 || paging.Cursor != ""; {
			page := must(r.read().Records(run, models.RecordFilter{Status: status.RecordCompleted}, paging))
			for _, record := range page.Items {
				seen++
				r.same("output", string(record.Steps[1].Output), fmt.Sprintf(`{"c":%d}`, seen))
			}
			paging.Cursor = page.Next
		}
		r.same("records listed", seen, n)
	})
}

func TestAFetchThatBreaksOffHasNoEffects(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", ok(strings.TrimSuffix(list(2500), "]")+", oops"))
		r.publish(fetched, "key: record.id", steps(post("send")))
		run := r.run(status.RunFailed)
		r.same("records and calls", run.Total+len(r.records(run))+len(r.office.calls("send")), 0)
		r.same("runs with a staged key", len(must(r.read().Runs(models.RunFilter{Key: "7"}, models.Paging{})).Items), 0)
	})
}

func TestNoMoreRecordsAreInFlightThanConcurrency(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 1)
		r.publish(rows(20), "concurrency: 3", steps(post("send")))
		job := r.schedule()
		r.awaitCalls("send", 3)
		r.settle()
		r.same("in flight", r.office.ids("send"), upTo(3))
		release()
		r.await(job, status.RunSucceeded)
	})
}

func TestAStepThatOutlastsItsTimeoutFailsItsRecord(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.hold("send", 2)
		r.publish(rows(2), steps(post("send", "if: record.id == 2", "timeout: 50ms")))
		r.says(r.records(r.run(status.RunPartial))[1].Note, "50ms")
	})
}

func TestDelayedRecordsHoldTheRunWithoutAWorker(t *testing.T) {
	inBothModes(t, func(r *rig) {
		at := r.Store.Now().Add(2 * time.Hour).UTC().Format(time.RFC3339Nano)
		r.publish("schedule: {period_minutes: 60, expression: record.at}",
			`source: {rows: [{id: 1, at: "`+at+`"}, {id: 2, at: null}, {id: 3, at: 30m}, {id: 4, at: "2020-01-01T00:00:00Z"}]}`, steps(post("send")))
		job := r.schedule()
		run := r.await(job, status.RunWaiting)
		r.same("records", r.statuses(run), "[delayed completed delayed completed]")
		r.same("the first job", must(r.read().Job(job.ID)).Status, status.JobDone)
		r.same("what continues the run", must(r.read().Job(run.ActiveJobID)).Kind, status.RunRecords)

		r.restart()
		r.travel(time.Hour)
		r.awaitCalls("send", 3)
		r.await(job, status.RunWaiting)
		r.same("posted, and next jobs", []any{r.office.ids("send"), len(r.nextJobs())}, []any{[]int{2, 3, 4}, 0})
		r.travel(time.Hour)
		r.nextAfter(r.await(job, status.RunSucceeded), time.Hour)
		r.same("posted", r.office.ids("send"), upTo(4))
	})
}

func TestADelayedRecordStartsOnTimeWhileOthersAreSlow(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("send", 2)
		r.publish("schedule: {expression: record.at}", "source: {rows: [{id: 1, at: 5s}, {id: 2, at: null}]}", steps(post("send")))
		job := r.schedule()
		r.awaitCalls("send", 1)
		r.travel(5 * time.Second)
		r.awaitCalls("send", 2)
		release()
		r.await(job, status.RunSucceeded)
		r.same("posted", r.office.ids("send"), upTo(2))
	})
}

func TestAScheduleExpressionProblemFailsTheRunBeforeAnyStep(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish("schedule: {period_minutes: 5, expression: record.at}", "key: record.id",
			"source: {rows: [{id: 1, at: null}, {id: 4711, at: soonish}]}", steps(post("send")))
		r.says(r.run(status.RunFailed).Error, "4711", "soonish")
		r.same("calls and jobs", len(r.office.calls("send"))+len(r.nextJobs()), 0)
	})
}

func TestCancellingTheJobOfAWaitingRunStopsTheRun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(`schedule: {period_minutes: 5, expression: '"1h"'}`, rows(1), steps(post("send")))
		job := r.schedule()
		must(r.Control.CancelJob(r.ctx, admin, r.await(job, status.RunWaiting).ActiveJobID))
		r.await(job, status.RunStopped)
		r.same("cycle", r.cycles()[0].Status, status.CycleStopped)
	})
}

func TestAStepCanKeepAllEarlierOutputs(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(steps(`{id: a, set: {n: 1}}`, `{id: b, set: {all: "{{ steps }}"}}`, `{id: c, set: {all: "{{ [steps] }}"}}`))
		r.same("output", string(r.records(r.run(status.RunSucceeded))[0].Steps[2].Output), `{"all":[{"a":{"n":1},"b":{"all":{"a":{"n":1}}}}]}`)
	})
}

func TestAResponseWithinTheLimitIsKeptHoweverItEscapesAndIsListedInSmallPages(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const size = 3 << 20
		r.office.always("send", answer{status: 200, body: strings.Repeat("\x00", size), header: map[string]string{"Content-Type": "application/octet-stream"}})
		r.publish(rows(2), steps(post("send")))
		page := must(r.read().Records(r.run(status.RunSucceeded), models.RecordFilter{}, models.Paging{Limit: 1000}))
		r.same("records on the page, and more to come", []any{len(page.Items), page.Next != ""}, []any{1, true})
		r.same("bytes kept", strings.Count(string(page.Items[0].Steps[0].Output), `\u0000`), size)
	})
}

func TestADelayCountsFromTheArrivalOfItsRecord(t *testing.T) {
	inBothModes(t, func(r *rig) {
		began := r.Store.Now()
		r.office.route("list", func(call) answer {
			r.travel(5 * time.Second)
			return ok(list(1))
		})
		r.publish(`schedule: {expression: '"1m"'}`, fetched, steps(post("send")))
		r.same("due a minute after the answer", r.await(r.schedule(), status.RunWaiting).WakeAt.Time().Sub(began) >= 65*time.Second, true)
	})
}

func TestTheLogIsSearchedInAnyLetterCaseAndNamesARecordWithABadKey(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish("source: {rows: [{id: 1}, {}]}", "key: record.id", steps(`{id: a, log: "Ärger [*] ^_% a-z"}`))
		r.run(status.RunPartial)
		for text, want := range map[string]int{"äRGER": 1, "[*] ^_%": 1, "A-Z": 1, "Ä*r": 0, "rg?r": 0, "Ä%": 0, "record 2: key": 1} {
			r.same("entries with "+text, len(must(r.read().Log(models.LogFilter{Text: text}, models.Paging{})).Items), want)
		}
	})
}
