package control

import (
	"cmp"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// MaxDoubts is how many records a preview counts for each step whose outcome is unknown.
const MaxDoubts = 1000

// ResumePreview is what a Resume would take on.
type ResumePreview struct {
	models.Selection
	// Records is 0 when only the run's after or output is left.
	Records int
	Doubts  []Doubt
}

// Doubt is a changing step that a Resume would do again, though it may have taken effect for some records.
type Doubt struct {
	Step    models.StepTally
	Records []models.Record
}

// PreviewResume says what Resume would do, or why it would refuse the run or the selection.
func PreviewResume(r models.Reader, run models.Run, selection Selection) (preview ResumePreview, err error) {
	if !run.Status.Finished() {
		return preview, fault.Errorf(fault.Conflict, "the run has not finished, so it cannot be resumed yet")
	}
	if err := checkResumable(run); err != nil {
		return preview, err
	}
	if preview.Selection, err = selection.resolve(r, run); err != nil {
		return preview, err
	}
	preview.Records = cmp.Or(len(preview.Indexes), run.Left())
	if cause := run.Causes.Find(preview.Cause); cause != nil {
		preview.Records = cause.Left()
	}
	stage := models.StageAt(0)
	if preview.Records == 0 {
		stage = models.StageAt(models.AfterIndex)
	}
	for position, step := range run.Steps {
		if !step.Changed || step.Stage != stage {
			continue
		}
		doubted, err := r.Doubted(run.ID, preview.Selection, position, MaxDoubts)
		if err != nil {
			return preview, err
		}
		if len(doubted) > 0 {
			preview.Doubts = append(preview.Doubts, Doubt{step, doubted})
		}
	}
	return preview, nil
}
