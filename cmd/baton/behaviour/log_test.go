package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// logLines follows the cursor to the end, and counts the pages on which the search stopped short.
func (r *rig) logLines(filter models.LogFilter, events bool, limit int) (lines []string, stops int) {
	for paging := (models.Paging{Limit: limit}); ; {
		page := must(r.read().LogLines(filter, events, paging))
		for _, line := range page.Items {
			lines = append(lines, strings.Join(strings.Fields(line.Step+" "+line.Key+" "+line.Message), " "))
		}
		if page.SearchedTo != 0 {
			stops++
		}
		if paging.Cursor = page.Next; page.Next == "" {
			return lines, stops
		}
	}
}

func TestARunsLogHasItsEventsWithoutStoringThem(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.publish(rows(1), "key: record.id", `before: [{id: open, set: {n: 1}}]`,
			steps(`{id: note, log: hello}`, `{id: never, if: "false", set: {n: 1}}`, `{id: sum, set: {n: 1}}`, `{id: halt, fail: it broke}`))
		filter := models.LogFilter{RunID: r.run(status.RunFailed).ID, OldestFirst: true}
		lines, _ := r.logLines(filter, true, 2)
		want := []string{"Run started (manual) by admin@example.com", "open Completed in", "Records fetched: 1", "note 1 hello", "never 1 Skipped",
			"sum 1 Completed in", "halt 1 it broke", "Run ended as failed"}
		r.same("lines in "+strings.Join(lines, "; "), len(lines), len(want))
		for i, line := range lines {
			r.says(line, want[i])
		}
		stored, _ := r.logLines(filter, false, 2)
		r.same("stored entries", len(stored), 2)

		r.publish(rows(models.MaxStepEvents/2+1), steps(`{id: one, set: {n: 1}}`, `{id: two, set: {n: 1}}`))
		lines, _ = r.logLines(models.LogFilter{RunID: r.run(status.RunSucceeded).ID, Step: "two"}, true, 50)
		r.same("events of a large run's step", len(lines), 1)
		r.says(lines[0], "In all: 1,001 completed")
	})
}

func TestABoundedSearchOfTheLogMissesNothing(t *testing.T) {
	inBothModes(t, func(r *rig) {
		file := []string{rows(20), "key: record.id", steps(`{id: note, warn_if: record.id % 7 == 0, log: "seen {{ record.id }}"}`, `{id: halt, if: record.id == 13, fail: Unlucky}`)}
		r.publish(file...)
		r.run(status.RunPartial)
		run := r.run(status.RunPartial)
		r.run(status.RunPartial)
		for filter, entries := range map[models.LogFilter]int{
			{}: 69, {Step: "halt"}: 3, {Text: "UNLUCKY", Level: status.LevelError}: 3, {Text: "14", Level: status.LevelWarning}: 3, {Process: process, Level: status.LevelError}: 3,
			{RunID: run.ID}: 23, {RunID: run.ID, Level: status.LevelWarning, Step: "note"}: 2, {RunID: run.ID, Text: "seen 2"}: 2, {Process: "other"}: 0,
		} {
			whole, stops := r.logLines(filter, false, 1000)
			r.same("entries and stops", []int{len(whole), stops}, []int{entries, 0})
			for _, events := range []bool{false, true} {
				want, _ := r.logLines(filter, events, 1000)
				slices.Sort(want)
				for _, oldestFirst := range []bool{false, true} {
					bounded := filter
					bounded.Reach, bounded.OldestFirst = 5, oldestFirst
					got, _ := r.logLines(bounded, events, 3)
					slices.Sort(got)
					r.same("lines", got, want)
				}
			}
		}
		_, stops := r.logLines(models.LogFilter{Text: "nowhere", Reach: 10}, true, 50)
		r.same("pages that said how far they looked", stops, 6)
	})
}
