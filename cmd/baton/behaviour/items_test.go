package behaviour

import (
	"testing"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func line(fields ...string) string {
	return tell("line", `{id: "{{ item }}"}`, append(fields, "for_each: record.lines")...)
}

func TestForEachKeysEachItemAndGivesTheList(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.route("line", func(c call) answer { return ok(c.Body) })
		r.publish(`source: {rows: [{lines: [5, 0, 5, 6]}, {lines: []}, {lines: 3}]}`,
			steps(line("if: item > 0"), `{id: sum, set: {ids: "{{ map(steps.line, .body.id) }}"}}`))
		records := r.records(r.run(status.RunPartial))
		r.same("outputs", string(records[0].Steps[1].Output)+string(records[1].Steps[1].Output), `{"ids":[5,5,6]}{"ids":[]}`)
		keys := r.office.keys("line")
		r.same("keys differ", len(keys) == 3 && keys[0] != keys[1] && keys[1] != keys[2] && keys[0] != keys[2], true)
		r.says(records[2].Note, "for_each", "record.lines is not a list")
	})
}

func TestACrashRepeatsOnlyTheItemInFlight(t *testing.T) {
	inBothModes(t, func(r *rig) {
		release := r.office.hold("line", 3)
		r.publish(`source: {rows: [{lines: [1, 2, 3, 4]}]}`, steps(line()))
		job := r.schedule()
		r.awaitCalls("line", 3)
		r.crash()
		release()
		r.await(job, status.RunSucceeded)
		r.same("lines", r.office.ids("line"), []int{1, 2, 3, 3, 4})
		r.same("the repeat's key", r.office.keys("line")[3], r.office.keys("line")[2])
	})
}

func TestOnceRepeatsNoItemThoughTheListHasChanged(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("line", 3)
		r.publish(`source: {rows: [{id: 1, lines: [1, 2, 3, 4]}]}`, once, steps(line()))
		r.says(r.run(status.RunFailed).Error, "step line: item 3: ")
		r.office.reject("line")
		r.publish(`source: {rows: [{id: 1, lines: [5, 4, 3, 2, 1]}]}`, once, steps(line()))
		r.run(status.RunSucceeded)
		r.same("lines", r.office.ids("line"), []int{1, 2, 3, 3, 4, 5})
	})
}

func TestAnItemThatContinuesLetsTheOthersGoOn(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.office.reject("line", 2)
		r.publish(`source: {rows: [{lines: [1, 2, 3]}]}`, steps(line("on_error: continue"), `{id: b, set: {codes: "{{ map(steps.line, .status) }}"}}`))
		run := r.run(status.RunSucceeded)
		results := r.records(run)[0].Steps
		r.same("results", []any{results[0].Status, results[0].Error, string(results[1].Output)}, `[continued 1 of 3 items failed {"codes":[200,422,200]}]`)
		logged := must(r.read().Log(models.LogFilter{RunID: run.ID}, models.Paging{})).Items
		r.same("entries", len(logged), 1)
		r.says(logged[0].Message, "item 2", "422")
	})
}
