package web_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/baton/baton/handlers"
	"github.com/baton/baton/jobs"
	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/secrets"
	"github.com/baton/baton/processes/connect"
)

const triggersTab = "/processes/books/triggers"

var hookPath = regexp.MustCompile(`/hooks/\w+`)

func withTriggers(t *testing.T) *site {
	s, env := start(t), connect.NewEnv()
	env.FilesDir = t.TempDir()
	s.Triggers = triggers.New(jobs.Parts{Store: s.Store, Catalog: s.Catalog, Env: env, Box: secrets.Key{}.Box()})
	s.handler = must(handlers.New(s.Deps))
	s.publish("books", "Books")
	return s
}

func (s *site) addTrigger(fields ...string) string {
	return s.post(triggersTab+"/new", fields...).is(303).Header().Get("Location")
}

func TestTriggersAreManagedWithPlainFormsAndKeepTextAsText(t *testing.T) {
	const markup = `"><img src=x>`
	s := withTriggers(t)
	s.get(triggersTab).is(200, "No triggers yet")
	s.post(triggersTab+"/new", "type", "webhook", "title", markup, "signing", "hmac", "secret", "plum-4471", "signature_header", "X Sign").
		is(422, "not the name of a header", "&lt;img", `value="X Sign"`).lacks("<img", "plum-4471")
	s.post(triggersTab+"/new", "type", "folder", "path", "in", "quiet_seconds", "soon").is(422, "whole number", `value="in"`)
	hook := s.addTrigger("type", "webhook", "title", markup, "signing", "hmac", "secret", "plum-4471")
	watch := s.addTrigger("type", "folder", "path", markup, "quiet_seconds", "30")
	s.get(hook+"/edit").is(200, "leave empty to keep it").lacks("plum-4471")
	s.post(hook+"/edit", "title", markup, "signing", "hmac", "idempotency_header", "X-Id", "next", hook).leadsTo(hook)
	s.get(hook).is(200, "Trigger saved", "X-Id", "in X-Hub-Signature-256")
	s.post(hook+"/edit", "title", markup).leadsTo("/")

	s.post("/processes/books/pause").leadsTo("/")
	request := httptest.NewRequest(http.MethodPost, hookPath.FindString(s.get(hook).Body.String()), nil)
	request.Header.Set("Idempotency-Key", markup)
	s.send(request).is(202)
	s.get(triggersTab).is(200, "1 event waiting", "Held", "Failing", "After 30 seconds")
	for _, at := range []string{hook, watch} {
		for _, page := range []string{triggersTab, at, at + "/edit", at + "/off", at + "/on", at + "/delete"} {
			s.get(page).is(200, "&lt;img src=x&gt;").lacks("<img", "ZgotmplZ")
		}
		s.post(at+"/off", "next", at).leadsTo(at)
		s.get(at).is(200, "Switch on").lacks("Failing")
		s.post(at+"/delete", "next", at).leadsTo(triggersTab)
		s.get(at).is(404)
	}
	s.get(triggersTab).is(200, "No triggers yet", "1 event waiting")
}

func TestOnlyEditorsSeeAWebhooksURLOrChangeATrigger(t *testing.T) {
	s := withTriggers(t)
	hook := s.addTrigger("type", "webhook")
	s.become(accounts.Editor)
	s.get(hook).is(200, "/hooks/", "curl ")
	s.become(accounts.Operator)
	for _, page := range []string{triggersTab, hook} {
		s.get(page).is(200, "only editors see it").lacks("/hooks/", "/renew", "/delete", "/off", "/new?type")
	}
	for _, action := range []string{triggersTab + "/new", hook + "/edit", hook + "/off", hook + "/on", hook + "/renew", hook + "/delete"} {
		s.get(action).is(403, "editor role")
		s.post(action).is(403, "editor role")
	}
}
