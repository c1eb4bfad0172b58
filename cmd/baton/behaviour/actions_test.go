package behaviour

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/catalog"
)

// Most tests have one process, of this name.
const process = "sample"

var admin = accounts.Actor{Name: "admin@example.com", Role: accounts.Admin}

// publish takes the lines of a process file, bar its name. OFFICE stands for the office's address.
func (r *rig) publish(lines ...string) { r.publishAs(process, lines...) }

func (r *rig) publishAs(name string, lines ...string) {
	source := "name: " + name + "\n" + strings.ReplaceAll(strings.Join(lines, "\n"), "OFFICE", r.office.URL)
	must(r.Catalog.SaveDraft(r.ctx, admin, catalog.Edit{Source: []byte(source), Publish: true}))
}

func every(minutes int) string { return fmt.Sprintf("schedule: {period_minutes: %d}", minutes) }

// list is the JSON of n records with ids from 1.
func list(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id": %d}`, i+1)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func upTo(n int) []int {
	ids := make([]int, n)
	for i := range ids {
		ids[i] = i + 1
	}
	return ids
}

func rows(n int) string { return "source: {rows: " + list(n) + "}" }

const fetched = "source: {http: {url: OFFICE/list}}"

func steps(items ...string) string { return "steps: [" + strings.Join(items, ", ") + "]" }

// post is a step, named after its path, that posts the record's id.
func post(path string, fields ...string) string {
	return fmt.Sprintf(`{id: %s, http: {method: POST, url: "OFFICE/%s", json: {id: "{{ record.id }}"}}%s}`,
		path, path, strings.Join(append([]string{""}, fields...), ", "))
}

func (r *rig) request(request control.JobRequest) (models.Job, error) {
	if request.Process == "" {
		request.Process = process
	}
	return r.Control.ScheduleJob(r.ctx, admin, request)
}

func (r *rig) schedule() models.Job { return must(r.request(control.JobRequest{})) }

func (r *rig) requeue(run models.Run) models.Job {
	return must(r.Control.Requeue(r.ctx, admin, run.ID))
}

// await waits until a job's run has one of the statuses or, given none, has finished.
func (r *rig) await(job models.Job, statuses ...status.Run) (run models.Run) {
	r.t.Helper()
	r.until(fmt.Sprint("a run that is finished or ", statuses), func() bool {
		if job = must(r.read().Job(job.ID)); job.RunID.IsZero() {
			return false
		}
		run = must(r.read().Run(job.RunID))
		return slices.Contains(statuses, run.Status) || run.Status.Finished()
	})
	if len(statuses) > 0 && !slices.Contains(statuses, run.Status) {
		r.t.Fatalf("the run ended %s (%s), not %v", run.Status, run.Error, statuses)
	}
	return run
}

// run schedules a job and checks how its run ends.
func (r *rig) run(want status.Run) models.Run {
	r.t.Helper()
	return r.await(r.schedule(), want)
}

func (r *rig) awaitCalls(path string, n int) {
	r.t.Helper()
	r.until(fmt.Sprintf("%d calls of %s", n, path), func() bool { return len(r.office.calls(path)) >= n })
}

func (r *rig) runs() []models.Run {
	return must(r.read().Runs(models.RunFilter{Process: process}, models.Paging{Limit: 1000})).Items
}

func (r *rig) records(run models.Run) []models.RecordHistory {
	return must(r.read().Records(must(r.read().Run(run.ID)), models.RecordFilter{}, models.Paging{Limit: 1000})).Items
}

func (r *rig) statuses(run models.Run) (statuses []status.Record) {
	for _, record := range r.records(run) {
		statuses = append(statuses, record.Status)
	}
	return statuses
}

func stepStatuses(record models.RecordHistory) (statuses []status.Step) {
	for _, step := range record.Steps {
		statuses = append(statuses, step.Status)
	}
	return statuses
}

func (r *rig) nextJobs() []models.Job {
	filter := models.JobFilter{Process: process, Statuses: []status.Job{status.JobScheduled}, Kind: status.RunProcess}
	return must(r.read().Jobs(filter, models.Paging{})).Items
}

// nextAfter checks that the one scheduled job is due a gap after the run finished.
func (r *rig) nextAfter(run models.Run, gap time.Duration) models.Job {
	r.t.Helper()
	jobs := r.nextJobs()
	r.same("scheduled jobs", len(jobs), 1)
	r.same("gap to the next run", jobs[0].RunAt.Sub(run.FinishedAt), gap)
	return jobs[0]
}

func (r *rig) cycles() []models.Cycle { return must(r.read().Standing(process, 1)).Cycles }

func (r *rig) refuses(err error, code fault.Code, parts ...string) {
	r.t.Helper()
	r.same(fmt.Sprintf("code of %v", err), fault.CodeOf(err), code)
	r.says(err.Error(), parts...)
}

// haltThen gives a pause or a stop, and lets the steps in flight end once it is on record.
func (r *rig) haltThen(release func(), id models.ID, command func(context.Context, accounts.Actor, models.ID) (models.Run, error)) {
	answered := make(chan error, 1)
	go func() { answered <- errorOf(command(r.ctx, admin, id)) }()
	r.until("the request", func() bool { return must(r.read().Run(id)).Halt != "" })
	release()
	check(<-answered)
}

// withID asks for a job whose payload is one record.
func withID(id int) control.JobRequest {
	return control.JobRequest{Payload: fmt.Appendf(nil, `{"id":%d}`, id)}
}
