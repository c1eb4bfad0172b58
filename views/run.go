package views

import (
	"cmp"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Run shows one run.
type Run struct {
	Frame
	Run models.Run
	Of  models.Process
	// Cycle, NextJob and MendJob are zero where the run has none.
	Cycle            models.Cycle
	NextJob, MendJob models.Job
	Filter           models.RecordFilter
	Records          models.Page[models.RecordHistory]
	// Stages is what the run has done once, by index.
	Stages map[int]models.RecordHistory
	Log    models.Page[models.LogEntry]
}

func (Run) template() string { return "run" }

// TimeLeft estimates the rest of a running run from its pace so far, or is empty.
func (r Run) TimeLeft() string {
	handled := r.Run.Total - r.Run.Pending()
	if r.Run.Status != status.RunRunning || handled == 0 || r.Run.Pending() == 0 {
		return ""
	}
	left := time.Duration(float64(r.Now.Sub(r.Run.FetchedAt)) * float64(r.Run.Pending()) / float64(handled))
	return "about " + span(max(left, time.Second)) + " left"
}

// RecordTab filters the records by a status.
type RecordTab struct {
	Status status.Record
	// Count is -1 for a status that the run does not count by itself.
	Count int
}

// RecordTabs are the statuses that the run's records can be in.
func (r Run) RecordTabs() []RecordTab {
	tabs := []RecordTab{{status.RecordCompleted, r.Run.Completed}, {status.RecordFailed, r.Run.Failed}, {status.RecordSkipped, r.Run.Skipped}}
	if r.Run.Status == status.RunRunning {
		tabs = append(tabs, RecordTab{status.RecordRunning, -1})
	}
	if r.Run.Pending() > 0 {
		tabs = append(tabs, RecordTab{status.RecordWaiting, -1}, RecordTab{status.RecordDelayed, -1})
	}
	return tabs
}

// StepRow is a step with its counts.
type StepRow struct {
	models.StepTally
	Name string
	// Each is the mean running time, or empty if the step has not run.
	Each string
	// Index is the record that stands for the step's stage; 0 unless the step runs once and the run has come to it.
	Index int
}

// Steps are the run's steps in the order that they run.
func (r Run) Steps() (rows []StepRow) {
	for _, index := range []int{models.BeforeIndex, 0, models.AfterIndex} {
		for _, step := range r.Run.Steps.Of(models.StageAt(index)) {
			row := StepRow{StepTally: step, Name: cmp.Or(step.Title, step.ID), Index: r.Stages[index].Index}
			if ran := step.Completed + step.Warning + step.Error + step.Continued; ran > 0 {
				row.Each = duration(step.Time / time.Duration(ran))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// Output is the run's output, or nil.
func (r Run) Output() []byte { return r.Stages[models.OutputIndex].Input }

// Record shows what each step did for one record.
type Record struct {
	Frame
	Run    models.Run
	Of     models.Process
	Record models.RecordHistory
}

func (Record) template() string { return "record" }

// Place is the record's place in the source, from 1.
func (r Record) Place() int { return r.Record.Index + 1 }

// shownItems is how many items of a for_each are listed, besides those in trouble.
const shownItems = 100

// Items are the items of a step's for_each that are worth a line.
func (r Record) Items(step models.StepResult) (shown []models.StepResult) {
	for i, item := range r.Record.Items[step.Position] {
		if i < shownItems || item.Error != "" && len(shown) < 2*shownItems {
			shown = append(shown, item)
		}
	}
	return shown
}
