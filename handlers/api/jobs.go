package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

// lastYear is the last that RFC 3339 can write.
const lastYear = 9999

// Job is work due at a time.
type Job struct {
	ID          string        `json:"id"`
	Kind        status.Kind   `json:"kind"`
	Process     string        `json:"process"`
	Status      status.Job    `json:"status"`
	RunAt       *string       `json:"run_at" format:"date-time"`
	Held        bool          `json:"held" doc:"Whether it waits for its process to be unpaused"`
	Origin      status.Origin `json:"origin"`
	CycleID     string        `json:"cycle_id"`
	RunID       string        `json:"run_id" doc:"The run that it started or continues"`
	ScheduledBy string        `json:"scheduled_by"`
	UploadID    string        `json:"upload_id" doc:"The file that its run reads, if one was uploaded"`
	Version     int           `json:"version" doc:"The version that it is bound to run; 0 for the one published when it starts"`
	SourceRunID string        `json:"source_run_id" doc:"The run that it tries again"`
	Parent
}

// JobOf is a job as the API shows it.
func JobOf(j models.Job) Job {
	return Job{
		ID: j.ID.String(), Kind: j.Kind, Process: j.Process, Status: j.Status, RunAt: timeOf(j.RunAt), Held: j.Held,
		Origin: j.Origin, CycleID: j.CycleID.String(), RunID: j.RunID.String(), ScheduledBy: j.ScheduledBy, UploadID: j.UploadID.String(),
		Version: j.Version, SourceRunID: j.SourceRunID.String(), Parent: parentOf(j.Lineage, j.Origin),
	}
}

type newJob struct {
	Process  string          `json:"process"`
	RunAt    *string         `json:"run_at,omitempty" format:"date-time" doc:"Now, if it is absent or past"`
	Payload  json.RawMessage `json:"payload,omitempty" doc:"Any JSON; the run sees it as trigger.payload"`
	UploadID string          `json:"upload_id,omitempty" doc:"From POST /uploads; the run reads that file in place of its source's path"`
	Cycle    control.Choice  `json:"cycle,omitempty" enum:"move,parallel,none" doc:"Needed when the process has a live cycle"`
}

func (j newJob) request() (request control.JobRequest, err error) {
	if j.Process == "" {
		return request, fault.Errorf(fault.Invalid, "process is missing; it names the process to run")
	}
	request = control.JobRequest{Process: j.Process, Cycle: j.Cycle}
	request.Payload = given(j.Payload)
	if j.UploadID != "" {
		if request.Upload, err = models.ParseID("upload", j.UploadID); err != nil {
			return request, fault.Errorf(fault.Invalid, "%w; POST /uploads gives the id", err)
		}
	}
	if j.RunAt != nil {
		request.RunAt, err = time.Parse(time.RFC3339, *j.RunAt)
		if err != nil || models.NotBefore(request.RunAt).Time().Year() > lastYear {
			return request, fault.Errorf(fault.Invalid, "run_at is %.100q; it must be a time with its zone, such as 2027-01-31T09:00:00Z", *j.RunAt)
		}
	}
	return request, nil
}

type (
	jobStatus status.Job
	jobKind   status.Kind
)

func (jobStatus) Schema(huma.Registry) *huma.Schema { return oneOf(status.Jobs()) }
func (jobKind) Schema(huma.Registry) *huma.Schema   { return oneOf(status.Kinds()) }

type jobQuery struct {
	Process string    `query:"process"`
	Status  jobStatus `query:"status"`
	Kind    jobKind   `query:"kind"`
	Paging
}

func (s *server) jobRoutes() {
	s.uploadRoutes()
	handle(s, route{at: "POST /jobs", role: accounts.Operator, id: "scheduleJob", summary: "Schedule a job", status: http.StatusCreated}, s.scheduleJob)
	handle(s, route{at: "GET /jobs", role: accounts.Viewer, id: "listJobs", summary: "List jobs, soonest first"}, s.listJobs)
	handle(s, route{at: "GET /jobs/{id}", role: accounts.Viewer, id: "getJob", summary: "Get a job"}, s.getJob)
	handle(s, route{at: "POST /jobs/{id}/cancel", role: accounts.Operator, id: "cancelJob", summary: "Cancel a job that has not started"},
		command("job", s.Control.CancelJob, JobOf))
}

func (s *server) scheduleJob(ctx context.Context, in *struct{ Body newJob }) (Job, error) {
	request, err := in.Body.request()
	if err != nil {
		return Job{}, err
	}
	job, err := s.Control.ScheduleJob(ctx, auth.ActorOf(ctx), request)
	return JobOf(job), err
}

func (s *server) getJob(ctx context.Context, in *byID) (Job, error) {
	id, err := models.ParseID("job", in.ID)
	if err != nil {
		return Job{}, err
	}
	job, err := s.Store.Read(ctx).Job(id)
	return JobOf(job), err
}

func (s *server) listJobs(ctx context.Context, in *jobQuery) (list List[Job], err error) {
	read := s.Store.Read(ctx)
	if err := checkProcess(read, in.Process); err != nil {
		return list, err
	}
	page, err := read.Jobs(models.JobFilter{Process: in.Process, Statuses: only(status.Job(in.Status)), Kind: status.Kind(in.Kind)}, in.paging())
	return listOf(page, JobOf), err
}
