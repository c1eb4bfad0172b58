package api_test

import (
	"strings"
	"testing"

	"github.com/baton/baton/handlers/api"
)

func TestATableKeepsEveryDigitAndRefusesWhatItCannotAnswer(t *testing.T) {
	f := start(t)
	run := f.waitingRun()
	f.expect("GET "+run+"/table?step=note", "", 200, `"state":"ready"`, `{"name":"sum","type":"number","empty":0}`, `"values":{"sum":0.30}`)
	f.expect("GET /processes/once/table?status=failed", "", 200, `"total":1`, `"error":"refused","values":{"id":9007199254740993}`)
	f.expect("GET /processes/once/table?step=new", "", 200, `"state":"not_run"`, `"items":[]`)
	first := parse[api.Table](f.expect("GET "+run+"/table?sort=%23key&order=desc&limit=2", "", 200, `"key":"c"`))
	f.expect("GET "+run+"/table?sort=%23key&order=desc&cursor="+first.NextCursor, "", 200, `"items":[{"index":0,"key":"a"`, `"next_cursor":""`)
	f.expect("GET "+run+"/table/download?column=%23key&value=b", "", 200, "Note,id\n2,b,failed,refused,9007199254740993\n")
	for query, cause := range map[string]string{
		"?step=nte": "note", "?status=error": "failed", "?match=like": "contains", "?cursor=x": "cursor", "/download?step=nte": "note", "/download?format=pdf": "xlsx",
	} {
		f.expect("GET "+run+"/table"+query, "", 422, cause)
	}
	f.expect("GET /runs/7/table/download", "", 404)
}

func TestTheLogAddsEventsWhenAsked(t *testing.T) {
	f := start(t)
	id := strings.TrimPrefix(f.waitingRun(), "/runs/")
	lines := parse[api.Log](f.expect("GET /logs?events=true&order=oldest&run="+id, "", 200)).Items
	if len(lines) != 2 || !strings.HasPrefix(lines[0].Message, "Run started") || lines[0].ID != "" {
		t.Fatalf("the log is %+v", lines)
	}
	f.expect("GET /logs/"+lines[1].ID, "", 200, "Refused by the ledger")
	f.expect("GET /logs/"+id, "", 404)
}

func TestVersionsAreListedComparedAndRolledBack(t *testing.T) {
	const at = "/processes/hourly/versions"
	f := start(t)
	f.publish("hourly", hourly)
	f.publish("hourly", strings.Replace(hourly, "60", "30", 1))
	f.expect("GET "+at+"?limit=1", "", 200, `"items":[{"number":2,"published_at":"2027-01-04T09:00:00.000Z","published_by":"caller@example.com"}]`)
	f.expect("GET "+at+"/2/diff", "", 200, `-schedule: {period_minutes: 60}\n+schedule: {period_minutes: 30}`)
	f.expect("GET "+at+"/2/diff?against=draft", "", 200, `"diff":""`)
	f.expect("PUT /processes/hourly", hourly+"title: Mine\n", 200)
	f.expect("POST "+at+"/1/roll-back", "", 200, `"version":3`, `"period_minutes":60`, `"draft_changed":true`)
	f.expect("POST "+at+"/1/roll-back", "", 409)
	f.expect("POST "+at+"/2/roll-back", `{"discard_draft":true}`, 200, `"version":4`, `"draft_changed":false`)
	f.expect("POST "+at+"/9/roll-back", "", 404)
	f.expect("GET /processes/ghost/versions", "", 404)
}
