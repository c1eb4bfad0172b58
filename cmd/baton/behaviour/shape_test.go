package behaviour

import (
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// tell is a step, named after its path, that posts some JSON.
func tell(path, json string, fields ...string) string {
	return `{id: ` + path + `, http: {method: POST, url: "OFFICE/` + path + `", json: ` + json + `}` + strings.Join(append([]string{""}, fields...), ", ") + `}`
}

func (o *office) bodies(path string) (bodies []string) {
	for _, c := range o.calls(path) {
		bodies = append(bodies, c.Body)
	}
	return bodies
}

func TestBeforeFeedsTheFetchAndAfterSeesEveryRecord(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("login", ok(`{"area":"north"}`))
		r.office.always("list", ok(list(3)))
		r.office.reject("send", 2)
		r.publish(`before: [`+tell("login", "{}")+`]`, `source: {http: {url: "OFFICE/list?area={{ steps.login.body.area }}"}}`,
			steps(`{id: keep, filter: record.id != 3}`, post("send"), `{id: where, set: {area: "{{ steps.login.body.area }}"}}`),
			`after: [`+tell("digest", `{counts: "{{ run.counts }}", seen: "{{ map(records, [.input.id, .status, .steps.where?.area, .error != '']) }}"}`)+`]`)
		run := r.run(status.RunPartial)
		r.same("the fetch's query", r.office.calls("list")[0].Query["area"], "[north]")
		r.same("digest", r.office.bodies("digest"), []string{`{"counts":{"completed":1,"failed":1,"pending":0,"skipped":1,"total":3},` +
			`"seen":[[1,"completed","north",false],[2,"failed",null,true],[3,"skipped",null,false]]}`})
		r.same("a record's steps", stepStatuses(r.records(run)[0]), "[completed completed completed]")
		stages := must(r.read().Stages(run))
		r.same("before and after", []any{stepStatuses(stages[models.BeforeIndex]), stepStatuses(stages[models.AfterIndex])}, "[[completed] [completed]]")
	})
}

func TestAFailureBeforeOrAfterFailsTheRun(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", ok(list(1)))
		r.publish(`before: [{id: check, fail: books closed}]`, fetched, steps(post("send")))
		r.same("error", r.run(status.RunFailed).Error, "before: step check: books closed")
		r.same("fetches", len(r.office.calls("list")), 0)

		r.publish(fetched, steps(post("send")), `after: [{id: check, fail: no total}]`)
		run := r.run(status.RunFailed)
		r.same("outcome", []any{run.Error, run.Completed, run.Failed}, "[after: step check: no total 1 0]")
	})
}

func TestAfterIsSkippedWhenNoRecordWasHandledBarAlways(t *testing.T) {
	inBothModes(t, func(r *rig) {
		after := `after: [` + tell("digest", "{}") + `, ` + tell("ping", "{}", "always: true") + `]`
		r.publish(rows(2), steps(`{id: none, filter: "false"}`), after)
		r.run(status.RunSucceeded)
		r.publish(`before: [{id: workday, filter: "false"}]`, fetched, "expect: {min: 1}", steps(post("send")), after)
		r.run(status.RunSucceeded)
		r.same("calls", []int{len(r.office.calls("list")), len(r.office.calls("digest")), len(r.office.calls("ping"))}, []int{0, 0, 2})

		r.publish(rows(2), steps(`{id: bad, fail: nope}`), after)
		r.run(status.RunFailed)
		r.same("digests when all failed", len(r.office.calls("digest")), 1)
	})
}

func TestACrashRepeatsNeitherBeforeNorAfter(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("open", ok(`{"batch":7}`))
		releaseSend, releaseClose := r.office.hold("send", 0), r.office.hold("close", 0)
		r.publish(`before: [`+tell("open", "{}")+`]`, rows(1), steps(post("send")),
			`after: [`+tell("digest", "{}")+`, `+tell("close", `{id: "{{ steps.open.body.batch }}"}`)+`]`)
		job := r.schedule()
		r.awaitCalls("send", 1)
		r.crash()
		releaseSend()
		r.awaitCalls("close", 1)
		r.crash()
		releaseClose()
		r.await(job, status.RunSucceeded)
		r.same("calls", []int{len(r.office.calls("open")), len(r.office.calls("digest"))}, []int{1, 1})
		r.same("closed", r.office.ids("close"), []int{7, 7})
	})
}

func TestRecordsIsRefusedAboveItsLimit(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", ok(list(10_001)))
		r.publish(fetched, `after: [{id: count, log: "{{ run.counts.total }}"}, {id: all, log: "{{ len(records) }}"}]`)
		r.says(r.run(status.RunFailed).Error, "step all", "10000", "export")
	})
}

func TestExpectFailsOnTooFewAndPausesOnTooMany(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), "expect: {min: 2, max: 3}", steps(post("send")))
		r.says(r.run(status.RunFailed).Error, "1 record,", "at least 2")

		r.publish(rows(4), "expect: {min: 2, max: 3}", steps(post("send")))
		job := r.schedule()
		paused := r.await(job, status.RunPaused)
		r.says(paused.Error, "4 records", "at most 3")
		r.same("records in view, and calls", []int{len(r.records(paused)), len(r.office.calls("send"))}, []int{4, 0})
		must(r.Control.UnpauseRun(r.ctx, admin, paused.ID))
		r.same("error", r.await(job, status.RunSucceeded).Error, "")
		r.same("sent", r.office.ids("send"), upTo(4))
	})
}

func TestARunSeesWhenTheLastSuccessBeganItsFetchAndItsOutput(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.always("list", ok(list(2)))
		r.publish(`source: {http: {url: OFFICE/list, query: {since: "{{ run.last_success_at ?? 'never' }}", n: "{{ run.last_output?.n ?? 0 }}"}}}`,
			steps(post("send")), `output: {n: "{{ (run.last_output?.n ?? 0) + len(records) }}"}`)
		first := r.run(status.RunSucceeded)
		r.travel(time.Hour)
		r.office.reject("send", 1)
		r.run(status.RunPartial)
		r.office.reject("send")
		r.run(status.RunSucceeded)
		r.run(status.RunSucceeded)

		var since, n []string
		for _, c := range r.office.calls("list") {
			since, n = append(since, c.Query["since"][0]), append(n, c.Query["n"][0])
		}
		r.same("outputs handed on", n, "[0 2 2 4]")
		r.same("after a partial run", []string{since[0], since[2]}, []string{"never", since[1]})
		began := must(time.Parse(time.RFC3339, since[1]))
		r.same("it is when the fetch began", !began.After(r.office.calls("list")[0].At) && models.At(began) >= first.StartedAt, true)
	})
}

func TestTheOutputOfAOneRecordRunSeesItsSteps(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), steps(`{id: twice, set: {n: "{{ record.id * 2 }}"}}`), `after: [{id: more, set: {n: 5}}]`,
			`output: "{{ [record.id, steps.twice.n, steps.more.n] }}"`)
		r.same("output", string(must(r.read().Stages(r.run(status.RunSucceeded)))[models.OutputIndex].Input), "[1,2,5]")
		r.publish(rows(2), steps(`{id: twice, set: {n: 1}}`), `output: "{{ steps.twice.n }}"`)
		r.says(r.run(status.RunFailed).Error, "output:", "twice")
	})
}
