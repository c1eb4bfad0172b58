package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/models"
)

func TestPayloadIsStoredUntouched(t *testing.T) {
	f := start(t)
	f.publish("once", once)
	for _, payload := range []string{`{"b": 9007199254740993, "a": 0.10}`, `[1, 2]`, `"<text>"`, `0`, `false`, `null`, `"` + strings.Repeat("x", 2<<20) + `"`} {
		job := f.schedule(`{"process": "once", "run_at": null, "cycle": null, "payload": ` + payload + `}`)
		got := must(f.store.Read(t.Context()).Trigger(must(models.ParseID("job", job.ID)))).Payload
		if payload == "null" && got != nil || payload != "null" && string(got) != payload {
			t.Errorf("%.50s was stored as %.50s", payload, got)
		}
	}
}

func TestBadJobNamesItsCauseAndSchedulesNothing(t *testing.T) {
	f := start(t)
	f.publish("once", once)
	for body, cause := range map[string]string{
		``: "required", `{}`: "process is missing", `[]`: "JSON object", `{"process": "once"`: "cannot read the JSON",
		`{"process": 5}`: "process cannot be a JSON number",
		`{"process": "once"} {"process": "once"}`:                    "more follows",
		`{"process": "once", "runat": "2030-01-01T00:00:00Z"}`:       "runat",
		`{"process": "once", "run_at": "2030-01-01T00:00:00"}`:       "with its zone",
		`{"process": "once", "run_at": "9999-12-31T23:59:59-01:00"}`: "run_at",
		`{"process": "once", "cycle": "again"}`:                      "parallel",
	} {
		f.expect("POST /jobs", body, 422, cause)
	}
	f.expect("POST /jobs", `{"process": "ghost"}`, 404, "ghost")
	f.expect("GET /jobs", "", 200, `"items":[]`)
}

func TestSecondCycleConflictNamesTheJob(t *testing.T) {
	f := start(t)
	f.publish("hourly", hourly)
	first := f.schedule(`{"process": "hourly"}`)
	problem := parse[api.Problem](f.expect("POST /jobs", `{"process": "hourly"}`, 409))
	if problem.Job == nil || problem.Job.ID != first.ID || !strings.Contains(problem.Detail, first.ID) {
		t.Errorf("the conflict is %+v", problem)
	}
	f.expect("POST /jobs", `{"process": "hourly", "cycle": "move", "run_at": "2027-02-01T00:00:00.0001Z"}`, 201, first.ID, "2027-02-01T00:00:00.001Z")
	f.expect("POST /jobs/"+first.ID+"/cancel", "", 200, `"status":"cancelled"`)
	f.expect("POST /jobs/"+first.ID+"/cancel", "", 409, "cancelled already")
	f.expect("GET /jobs/"+first.ID, "", 200, `"status":"cancelled"`)
	f.expect("GET /jobs?status=scheduled", "", 200, `"items":[]`)
	f.expect("GET /jobs/7", "", 404, "no job")
}

func TestJobsPageSoonestFirst(t *testing.T) {
	f := start(t)
	f.publish("once", once)
	var want, got []string
	for day := 9; day > 4; day-- {
		want = slices.Insert(want, 0, f.schedule(fmt.Sprintf(`{"process": "once", "run_at": "2027-01-0%dT00:00:00Z"}`, day)).ID)
	}
	var page api.List[api.Job]
	for range 3 {
		page = parse[api.List[api.Job]](f.expect("GET /jobs?process=once&kind=run_process&limit=2&cursor="+page.NextCursor, "", 200))
		for _, job := range page.Items {
			got = append(got, job.ID)
		}
	}
	if !slices.Equal(got, want) || page.NextCursor != "" {
		t.Errorf("got %v and the cursor %q, want %v", got, page.NextCursor, want)
	}
}
