package engine

import (
	"github.com/baton/baton/jobs/lifecycle"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/expression"
)

// remedy starts the process that on_failure names. It commits with the run's outcome, so it starts once.
func (o *owner) remedy(tx *models.Tx, finished *lifecycle.Locked) error {
	run := finished.Run
	if o.process == nil || !o.process.OnFailure.Follows(run.Status) || run.Remedial || run.Origin == status.FromTest {
		return nil
	}
	name := o.process.OnFailure.Process
	process, err := tx.HoldProcess(name)
	if fault.CodeOf(err) == fault.NotFound || err == nil && process.Version == 0 {
		return finished.Log(status.LevelError, "on_failure could not start "+name+": no process of that name is published")
	}
	if err != nil {
		return err
	}
	job := o.jobFor(name, status.FromRemediation)
	job.Remedial, job.Held = true, process.Paused
	if job.Payload, err = expression.Encode(map[string]any{"process": run.Process, "run_id": run.ID.String(), "error": run.Error}); err != nil {
		return err
	}
	return tx.AddJob(job)
}
