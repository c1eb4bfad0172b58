package api_test

import (
	"testing"

	"github.com/baton/baton/handlers/api"
)

func TestUpcomingListsJobsAndProjectsCycles(t *testing.T) {
	f := start(t)
	f.expect("GET /upcoming", "", 200, `{"items":[],"next_cursor":""}`)
	f.publish("hourly", hourly)
	f.publish("once", once)
	job := f.schedule(`{"process": "hourly", "run_at": "2027-01-04T10:00:00Z"}`)
	f.schedule(`{"process": "once", "run_at": "2027-01-04T11:00:00Z"}`)

	first := parse[api.List[api.Upcoming]](f.expect("GET /upcoming?limit=1", "", 200, job.CycleID,
		`{"process":"hourly","at":"2027-01-04T10:00:00.000Z","duration_ms":0,"estimated":false,"overlaps":false,"overlaps_with":[],"count":1`))
	f.expect("GET /upcoming?limit=1&cursor="+first.NextCursor, "", 200,
		`{"process":"hourly","at":"2027-01-04T11:00:00.000Z","duration_ms":0,"estimated":true,"overlaps":true,"overlaps_with":["once"]`)
	f.expect("GET /upcoming?process=once", "", 200, `"overlaps_with":["hourly"]`, `"kind":"job"`, `"next_cursor":""`)

	day := parse[api.List[api.Upcoming]](f.expect("GET /upcoming?from=2027-03-28&to=2027-03-29&timezone=Europe/Berlin", "", 200)).Items
	if len(day) != 23 || *day[0].At != "2027-03-27T23:00:00.000Z" {
		t.Errorf("the day that loses an hour has %d runs, from %s", len(day), *day[0].At)
	}
	for query, cause := range map[string]string{
		"from=tomorrow": "tomorrow", "to=2027-01-05T00:00:00": "with its zone", "from=2027-01-05T00:00:00+01:00": "%2B",
		"to=2027-01-01": "before from", "to=2028-06-01": "366 days", "from=2200-01-01": "100 years", "from=1970-01-01": "2000",
		"timezone=Europe/Berlim": "Europe/Berlin", "process=ghost": "ghost", "cursor=nonsense": "cursor",
	} {
		f.expect("GET /upcoming?"+query, "", 422, cause)
	}
}
