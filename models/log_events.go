package models

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/baton/baton/models/database"
	"github.com/baton/baton/models/status"
)

// MaxStepEvents is the most results of a run that are each an event. Results are not stored by time,
// so those of a larger run are summed up in one event for each step.
const MaxStepEvents = 2000

// SumsUpSteps reports whether a run's log has one event for each step, not one for each result.
func (run Run) SumsUpSteps() bool {
	return run.Total*len(run.Steps.Of(status.EachRecord)) > MaxStepEvents
}

// Within one millisecond, a run's start comes first and its end last, with its steps in order between them.
const (
	startRank = -1 << 20
	endRank   = 1 << 20
)

// moment orders events.
type moment struct {
	At    Instant `json:"t"`
	Rank  int     `json:"r"`
	Index int     `json:"i"`
}

func (a moment) compare(b moment) int {
	return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Index, b.Index))
}

// rankOf is where a step's stored entries fall; its result comes just after them.
func (run Run) rankOf(step string) int {
	position, found := run.Position(step)
	if !found || position == SourcePosition {
		return endRank - 1
	}
	return 2*position + map[status.Stage]int{status.Before: startRank / 2, status.After: endRank / 2}[run.Steps[position].Stage]
}

func (run Run) event(at Instant, rank int, message string) LogLine {
	return LogLine{LogEntry: LogEntry{At: at, Level: status.LevelInfo, Process: run.Process, RunID: run.ID, Message: message}, moment: moment{At: at, Rank: rank}}
}

func (run Run) startText() string {
	text := "Run started (" + string(run.Origin) + ")"
	if run.StartedBy != "" {
		text += " by " + run.StartedBy
	}
	return text
}

func (run Run) outcomeText() string {
	text := strings.ReplaceAll(string(run.Status), "_", " ") + " after " + timeText(run.FinishedAt.Sub(run.StartedAt))
	if run.Total == 0 {
		return text + ", with no records"
	}
	return text + ": " + countsText(append(run.OutputCounts(SourcePosition), StatusCount{"left", run.Pending()}))
}

func countsText(counts []StatusCount) string {
	var parts []string
	for _, count := range counts {
		if count.Count > 0 {
			parts = append(parts, humanize.Comma(int64(count.Count))+" "+count.Status)
		}
	}
	return strings.Join(parts, ", ")
}

func timeText(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "under 1 ms"
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Hour:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// recentRunEvents gives one event for each run after one, at its start, which says how it ended if it has.
func (r Reader) recentRunEvents(filter LogFilter, after ID, limit int) ([]LogLine, error) {
	order, beyond := "id DESC", "id < ?"
	if filter.OldestFirst {
		order, beyond = "id", "id > ?"
	}
	query := matching(r.db.Omit("steps", "causes"), "process", filter.Process)
	if !after.IsZero() {
		query = query.Where(beyond, after)
	}
	runs, err := all[Run](query.Order(order).Limit(limit))
	events := make([]LogLine, len(runs))
	for i, run := range runs {
		if events[i] = run.event(run.StartedAt, startRank, run.startText()); run.Status.Finished() {
			events[i].Message += ". It ended as " + run.outcomeText()
		}
	}
	return events, err
}

// runEvents gives all of one run's events, oldest first.
func (r Reader) runEvents(run Run) ([]LogLine, error) {
	events := []LogLine{run.event(run.StartedAt, startRank, run.startText())}
	if run.FetchedAt != 0 {
		events = append(events, run.event(run.FetchedAt, -1, "Records fetched: "+humanize.Comma(int64(run.Total))))
	}
	if run.Status.Finished() {
		events = append(events, run.event(run.FinishedAt, endRank, "Run ended as "+run.outcomeText()))
	}
	steps, err := r.stepEvents(run)
	if events = append(events, steps...); run.SumsUpSteps() {
		events = append(events, run.stepSums()...)
	}
	slices.SortFunc(events, func(a, b LogLine) int { return a.moment.compare(b.moment) })
	return events, err
}

// stepEvents leaves out the results that have a stored entry, and those that an earlier run handed on.
func (r Reader) stepEvents(run Run) (events []LogLine, err error) {
	end := run.Total
	if run.SumsUpSteps() {
		end = 0
	}
	results, err := all[struct {
		StepResult
		Key string `gorm:"column:record_key"`
	}](r.db.Table(database.Using(r.db, "step_results", database.Primary)).Select("idx, position, status, ended_at, micros, error, detail, "+keyOfResult).
		Where("run_id = ? AND idx < ? AND item = 0 AND status IN ?", run.ID, end, []status.Step{status.StepCompleted, status.StepSkipped}))
	for _, result := range results {
		if result.Position >= len(run.Steps) || !result.Detail.From.IsZero() {
			continue
		}
		step, message := run.Steps[result.Position], "Completed in "+timeText(result.Duration())
		switch {
		case result.Detail.Dry:
			message = cmp.Or(result.Error, "Left out by the dry run")
		case result.Status == status.StepSkipped:
			message = "Skipped"
		case result.Detail.Filtered:
			message = "Filtered the record out"
		case step.Kind == "log":
			continue
		}
		event := run.event(result.EndedAt, run.rankOf(step.ID)+1, message)
		event.Step, event.Key, event.Record, event.moment.Index = step.ID, result.Key, new(result.Index), result.Index
		events = append(events, event)
	}
	return events, err
}

// stepSums stand at the end of a run or, until then, at its fetch.
func (run Run) stepSums() (events []LogLine) {
	for position, step := range run.Steps {
		if step.Stage == status.EachRecord && run.CountOutputs(position, "") > 0 {
			event := run.event(cmp.Or(run.FinishedAt, run.FetchedAt), run.rankOf(step.ID)+1, "In all: "+countsText(run.OutputCounts(position))+", in "+timeText(step.Time))
			event.Step = step.ID
			events = append(events, event)
		}
	}
	return events
}
