package web

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/views"
)

func showSchedule(v *visit) error {
	page, err := v.scheduleForm()
	if err != nil {
		return err
	}
	return v.show(page)
}

func scheduleJob(v *visit) error {
	var request control.JobRequest
	refusal := v.receiveUpload()
	if refusal == nil {
		request, refusal = v.jobRequest()
	}
	if refusal == nil {
		_, refusal = v.Control.ScheduleJob(v.ctx, v.frame.Actor, request)
	}
	if refusal == nil {
		return v.redirect(v.frame.Back, views.JobScheduled)
	}
	page, err := v.scheduleForm()
	if err != nil {
		return err
	}
	page.Error = auth.MessageOf(refusal)
	if _, exists := errors.AsType[*control.CycleExists](refusal); exists {
		page.Error = "Choose below how this job stands to the process's cycle."
	}
	return v.refuse(refusal, page)
}

func (v *visit) jobRequest() (request control.JobRequest, err error) {
	request = control.JobRequest{Process: v.field("process"), Cycle: control.Choice(v.field("cycle"))}
	if payload := strings.TrimSpace(v.text("payload")); payload != "" {
		request.Payload = []byte(payload)
	}
	if id := v.field("upload"); id != "" {
		if request.Upload, err = models.ParseID("upload", id); err != nil {
			return request, err
		}
	}
	if v.field("run_at") == "" {
		return request, nil
	}
	// The form names the zone that it showed, which a profile changed in another tab cannot shift.
	if request.RunAt, err = wallTime(v.field("run_at"), cmp.Or(v.field("zone"), v.frame.Zone.String())); err != nil {
		return request, err
	}
	// A mistyped date would otherwise start the run at once. The field has no seconds, so this minute counts as now.
	if request.RunAt.Before(v.frame.Now.Time().Add(-time.Minute)) {
		return request, fault.Errorf(fault.Invalid, "that time has passed; choose a later one, or leave it empty to start now")
	}
	return request, nil
}

func (v *visit) scheduleForm() (page views.Schedule, err error) {
	page = views.Schedule{Frame: v.frame, RunAt: v.field("run_at"), Payload: v.text("payload"), Cycle: v.field("cycle")}
	if id, err := models.ParseID("upload", v.field("upload")); err == nil {
		page.Upload, _ = v.read.Upload(id) // one that has gone is chosen again
	}
	if page.Processes, err = v.read.AllProcesses(); err != nil {
		return page, err
	}
	page.Processes = slices.DeleteFunc(page.Processes, func(p models.Process) bool { return p.Version == 0 })
	chosen := slices.IndexFunc(page.Processes, func(p models.Process) bool { return p.Name == v.field("process") || len(page.Processes) == 1 })
	if chosen < 0 {
		return page, nil
	}
	standing, err := v.read.Standing(page.Processes[chosen].Name, 1)
	if err != nil {
		return page, err
	}
	page.Chosen = &standing
	process, err := v.Catalog.Definition(v.ctx, standing.Name, standing.Version)
	if err != nil {
		return page, err
	}
	page.Source = process.SourceKind()
	page.CycleJob, err = v.read.NextCycleJob(standing.Name)
	return page, err
}
