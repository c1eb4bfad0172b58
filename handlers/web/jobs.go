package web

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/views"
)

func showJobs(v *visit) error {
	filter := models.JobFilter{Process: v.processName(), Statuses: []status.Job{status.JobScheduled, status.JobRunning}}
	jobs, err := v.read.Jobs(filter, v.paging("cursor"))
	if err != nil {
		return err
	}
	page := views.Jobs{Frame: v.frame, Jobs: jobs.Items, Next: jobs.Next}
	if page.Runs, err = v.read.RunsOfJobs(jobs.Items); err != nil {
		return err
	}
	if page.Titles, err = v.titles(); err != nil {
		return err
	}
	return v.show(page)
}
