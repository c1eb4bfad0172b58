// Package triggers starts runs from webhooks and watched folders. Each event commits
// with its job, which starts no cycle and is held while its process is paused.
package triggers

import (
	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Triggers holds the commands and the loop.
type Triggers struct {
	jobs.Parts
	intake intake
}

// New returns one that has not started.
func New(parts jobs.Parts) *Triggers {
	return &Triggers{Parts: parts, intake: intake{store: parts.Store}}
}

// fire makes the job for an event, whose id has been chosen. The process must be held, or a pause could pass the job by.
func fire(tx *models.Tx, process models.Process, trigger models.StoredTrigger, event models.TriggerEvent, payload []byte) models.Fired {
	event.TriggerID = trigger.ID
	by := "a webhook"
	if trigger.Type == models.FolderTrigger {
		by = "a folder watch"
	}
	if trigger.Title != "" {
		by += " (" + trigger.Title + ")"
	}
	return models.Fired{TriggerEvent: event, Job: models.Job{
		ID: event.JobID, Kind: status.RunProcess, Process: process.Name, Status: status.JobScheduled, RunAt: tx.Now(), Held: process.Paused,
		Origin: status.FromTrigger, ScheduledBy: by, Trigger: models.Trigger{TriggeredAt: event.At, Payload: payload},
	}}
}
