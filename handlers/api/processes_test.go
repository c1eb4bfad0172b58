package api_test

import (
	"strings"
	"testing"

	"github.com/baton/baton/handlers/api"
)

func TestFilesComeBackByteForByte(t *testing.T) {
	f := start(t)
	for _, kind := range []string{"application/yaml", "text/yaml; charset=utf-8", "application/json", "application/x-www-form-urlencoded"} {
		if answer := f.send("PUT /processes/once", once, kind); answer.Code != 200 {
			t.Errorf("%s: %d %s", kind, answer.Code, answer.Body)
		}
	}
	f.publish("hourly", hourly)
	edited := strings.Replace(hourly, "60", "0.02", 1)
	f.expect("PUT /processes/hourly", edited, 200, `"version":1`, `"draft_changed":true`, `"period_minutes":60,`, `"last_run":null`, `"cycles":[]`)
	if f.expect("GET /processes/hourly/draft", "", 200) != edited || f.expect("GET /processes/hourly/versions/1", "", 200) != hourly {
		t.Error("a text changed in the store")
	}
	f.expect("GET /processes/hourly/versions/2", "", 404)
	f.expect("POST /processes/hourly/publish", "{}", 200, `"version":2`, `"period_minutes":0.02,`, `"next_run_at":null`)
}

func TestBadFileIsRefusedWithItsPlaceAndSavesNothing(t *testing.T) {
	f := start(t)
	typo := "name: typo\nschedule:\n  period_minuts: 5\nsteps:\n  - {id: a, log: hi}\n"
	problem := parse[api.Problem](f.expect("PUT /processes/typo", typo, 422, "line 3", "period_minutes"))
	if len(problem.Errors) != 1 || problem.Errors[0].Line != 3 || problem.Errors[0].Column != 3 {
		t.Errorf("the mistakes are %+v", problem.Errors)
	}
	f.expect("PUT /processes/typo", "", 422, `"status":422`)
	f.expect("PUT /processes/typo", hourly, 422, "keeps its name")
	f.expect("PUT /processes/hourly", hourly+"#"+strings.Repeat("x", 1<<20), 413, "1 MiB")
	f.expect("GET /processes", "", 200, `"items":[]`)
	f.expect("POST /processes/typo/publish", "", 404, "typo")
}

func TestProcessShowsItsCycleThroughPauseAndStop(t *testing.T) {
	f := start(t)
	f.publish("hourly", hourly)
	job := f.schedule(`{"process": "hourly", "run_at": "2027-01-05T10:00:00+01:00"}`)
	due := `"next_run_at":"2027-01-05T09:00:00.000Z"`
	f.expect("GET /processes/hourly", "", 200, due, job.CycleID, `"status":"active"`)
	f.expect("POST /processes/hourly/pause", "", 200, `"paused":true`, `"next_run_at":null`)
	f.expect("POST /processes/hourly/unpause", "", 200, `"paused":false`, due)
	f.expect("POST /cycles/"+job.CycleID+"/dismiss", "", 409)
	f.expect("POST /processes/hourly/stop", "", 200, `"status":"stopped"`, "cancelled by caller@example.com")
	f.expect("POST /cycles/"+job.CycleID+"/dismiss", "", 200)
	f.expect("GET /processes", "", 200, `"cycles":[]`)
}
