package handlers

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/jobs"
	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models/secrets"
	"github.com/baton/baton/processes/connect"
)

// withTriggers has a published process named orders, and a draft.
func withTriggers(t *testing.T) *site {
	s, env := start(t), connect.NewEnv()
	env.FilesDir = t.TempDir()
	s.deps.Triggers = triggers.New(jobs.Parts{Store: s.deps.Store, Catalog: s.deps.Catalog, Env: env, Box: secrets.Key{}.Box(), URL: "http://baton.example.com"})
	s.Handler = must(New(s.deps))
	for _, name := range []string{"orders", "draft"} {
		s.endpoint("PUT /processes/"+name, "{name: "+name+", steps: [{id: a, log: hi}]}", 200, "")
	}
	s.endpoint("POST /processes/orders/publish", "", 200, "")
	return s
}

func (s *site) endpoint(at, body string, status int, part string) (trigger api.Trigger) {
	s.Helper()
	answer := s.expect(strings.Replace(at, " ", " /api/v1", 1), strings.NewReader(body), status, part, bearer)
	if strings.Contains(answer.Body.String(), "plum-4471") {
		s.Errorf("%s gave the secret away", at)
	}
	_ = json.Unmarshal(answer.Body.Bytes(), &trigger) // not every answer is one
	return trigger
}

func TestAWebhookIsAddedChangedRenewedAndDeletedThroughTheAPI(t *testing.T) {
	s := withTriggers(t)
	hook := s.endpoint("POST /triggers", `{"process": "orders", "type": "webhook", "hmac": {"secret": "plum-4471"}}`, 201, `"hmac":{"header":"X-Hub-Signature-256"}`)
	at := " /triggers/" + hook.ID
	s.expect("POST "+hook.URL, nil, 403, "signed")
	s.endpoint("PATCH"+at, `{"title": " Shop "}`, 200, `"hmac":{`)
	if changed := s.endpoint("PATCH"+at, `{"hmac": null}`, 200, `"title":"Shop"`); changed.HMAC != nil || changed.URL != hook.URL {
		t.Errorf("after the change: %+v", changed)
	}
	s.expect("POST "+hook.URL, nil, 202, `"scheduled_by":"a webhook (Shop)"`, "Idempotency-Key: e1")
	s.endpoint("GET"+at+"/events", "", 200, `"name":"e1","job":{`)
	s.endpoint("GET /triggers?process=orders", "", 200, `"last_event":{`)
	s.endpoint("GET /triggers?process=draft", "", 200, `"items":[]`)

	renewed := s.endpoint("POST"+at+"/renew", "", 200, "http://baton.example.com/hooks/")
	s.expect("POST "+hook.URL, nil, 404, "renewed")
	s.endpoint("PATCH"+at, `{"active": false}`, 200, `"active":false`)
	s.expect("POST "+renewed.URL, nil, 403, "switched off")
	s.endpoint("GET"+at, "", 200, `"error":"this webhook is switched off`)
	s.endpoint("DELETE"+at, "", 204, "")
	s.endpoint("GET"+at, "", 404, "no trigger")
	s.endpoint("GET"+at+"/events", "", 404, "no trigger")
	s.expect("POST /hooks/", nil, 404, "no webhook")
}

func TestATriggerThatCouldNotWorkIsRefusedWithTheCause(t *testing.T) {
	s := withTriggers(t)
	for fields, cause := range map[string]string{
		`"type": "hook"`:                                            `it can be \"webhook\"`,
		`"type": "webhook", "path": "in"`:                           "for a folder watch",
		`"type": "webhook", "quiet_seconds": 5`:                     "for a folder watch",
		`"type": "webhook", "hmac": {"secret": ""}`:                 "needs the secret",
		`"type": "webhook", "hmac": {"key": "x"}`:                   "unknown field",
		`"type": "webhook", "hmac": "plum-4471"`:                    "JSON object",
		`"type": "webhook", "idempotency_header": "X-Id: 7"`:        "not the name of a header",
		`"type": "webhook", "title": "a\nb"`:                        "one line",
		`"type": "folder"`:                                          "needs a path",
		`"type": "folder", "path": "../in"`:                         "leads outside",
		`"type": "folder", "path": "in\\new"`:                       "has / between",
		`"type": "folder", "path": "in/**/*.csv"`:                   "cannot hold **",
		`"type": "folder", "path": "in/{{ vars.day }}"`:             "plain text",
		`"type": "folder", "path": "in", "connection": "bank"`:      "no connection",
		`"type": "folder", "path": "in", "quiet_seconds": 0`:        "from 1 to 86400",
		`"type": "folder", "path": "in", "idempotency_header": "X"`: "for a webhook",
	} {
		s.endpoint("POST /triggers", `{"process": "orders", `+fields+`}`, 422, cause)
	}
	s.endpoint("POST /triggers", `{"type": "webhook"}`, 422, "process is missing")
	s.endpoint("POST /triggers", `{"process": "ghost", "type": "webhook"}`, 404, "no process")
	s.endpoint("POST /triggers", `{"process": "draft", "type": "webhook"}`, 409, "publish it first")
	s.endpoint("GET /triggers", "", 200, `"items":[]`)

	watch := s.endpoint("POST /triggers", `{"process": "orders", "type": "folder", "path": "in"}`, 201, `"error":"there is no folder`)
	s.endpoint("POST /triggers/"+watch.ID+"/renew", "", 409, "has no URL")
	s.endpoint("PATCH /triggers/"+watch.ID, `{"path": "out"}`, 422, "unknown field")
}
