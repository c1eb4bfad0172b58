package web_test

import (
	"testing"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/catalog"
)

func (s *site) saveBooks(source string) {
	must(s.Catalog.SaveDraft(s.Context(), s.admin, catalog.Edit{Source: []byte(source)}))
}

func TestVersionsShowWhatChangedAndLeaveTestsOut(t *testing.T) {
	const at = "/processes/books/versions"
	s := start(t)
	s.saveBooks(hourly("books", "First"))
	s.get(at).is(200, "Not published", "First").lacks("Roll back")
	s.publish("books", "First")
	s.publish("books", "Second")
	s.saveBooks(hourly("books", "<i>Third"))
	must(s.Control.Test(s.Context(), s.admin, control.TestRequest{Process: "books"}))

	s.get(at).is(200, "Version 2", "Published by "+email, "<mark>First</mark>", "<mark>Second</mark>", "3 lines added, 3 removed").lacks("Version -", "Roll back")
	s.get(at+"/1").is(200, "Roll back to this version", "period_minutes").lacks("<mark>")
	s.get(at+"/1?view=draft").is(200, "<mark>First</mark>", "<mark>&lt;i&gt;Third</mark>")
	s.get(at+"/draft").is(200, "<mark>Second</mark>", "Third").lacks("Roll back")
	s.get(at+"/-4").is(200, "The draft as it was tested", "Third").lacks("Roll back")
	for _, path := range []string{"/3", "/0", "/x", "/-4/roll-back"} {
		s.get(at + path).is(404)
	}
	s.become(accounts.Operator)
	s.get(at + "/1").is(200).lacks("Roll back")
	s.post(at+"/1/roll-back", "version", "2", "revision", "4").is(403)
}

func TestRollingBackDropsADraftOnlyWhenToldToAndAsItWasSeen(t *testing.T) {
	const at = "/processes/books/versions/"
	s := start(t)
	stands := func(version int, title, draft string) {
		t.Helper()
		process := must(s.read().Process("books"))
		if got := must(s.read().Draft("books")); process.Version != version || process.Title != title || process.DraftChanged != (draft != title) ||
			string(got.Source) != hourly("books", draft) || string(must(s.read().Version("books", version)).Source) != hourly("books", title) {
			t.Errorf("the process is %+v, with the draft %s", process, got.Source)
		}
	}
	s.publish("books", "First")
	s.publish("books", "Second")
	s.get(at+"1/roll-back").is(200, "published as version 3", "gets this text too").lacks("Discard")
	s.post(at+"1/roll-back", "version", "2", "revision", "2").leadsTo(at + "3")
	stands(3, "First", "First")
	s.post(at+"1/roll-back", "version", "3", "revision", "3").is(409, "has this very text")
	s.post(at+"2/roll-back", "version", "2", "revision", "3").is(409, "published version 3 meanwhile")

	s.saveBooks(hourly("books", "Mine"))
	s.post(at+"2/roll-back", "version", "3", "revision", "3", "draft", "discard").is(409, "saved the draft meanwhile")
	s.post(at+"2/roll-back", "version", "3", "revision", "3").leadsTo(at + "4")
	s.get(at+"4").is(200, "still has its unpublished changes")
	stands(4, "Second", "Mine")
	s.get(at+"1/roll-back").is(200, "Keep the draft", "Discard the draft", `name="revision" value="4"`)
	s.post(at+"1/roll-back", "version", "4", "revision", "4", "draft", "discard").leadsTo(at + "5")
	stands(5, "First", "First")
}

func TestRollingBackWarnsOfRecordsThatWouldBeDoneAgain(t *testing.T) {
	s := start(t)
	for _, extra := range []string{"", "key: record.id\nonce: true\n", "key: record.number\nonce: true\n"} {
		s.saveBooks(hourly("books", "Books") + extra)
		must(s.Catalog.Publish(s.Context(), s.admin, "books"))
	}
	s.get("/processes/books/versions/1/roll-back").is(200, "Version 1 has no once")
	s.get("/processes/books/versions/2/roll-back").is(200, "The key goes back to record.id")
}

func TestTheReportCoversTheDraftOrAVersionWithItsSchedules(t *testing.T) {
	const at = "/processes/books/report"
	s := start(t)
	s.publish("books", "<img src=x>")
	settings := schedules.Defaults()
	settings.Cron, settings.Timezone, settings.MaxRuns = "0 9 * * 1-5", "Europe/Berlin", 3
	must(schedules.New(s.Store, s.Catalog).Create(s.Context(), s.admin, "books", settings))
	s.get(at).is(200, "Version 1", "&lt;img src=x&gt;", "At 09:00 on weekdays (Europe/Berlin); at most 3 runs", "hello").lacks("<img")

	s.saveBooks("name: books\nsteps: [{id: ask, http: {connection: erp, url: /invoices}}]")
	s.become(accounts.Viewer)
	s.get(at).is(200, "books · Draft", "Audit findings", "/invoices")
	s.get(at+"?version=1").is(200, "books · Version 1").lacks("/invoices")
	s.get(at + "?version=2").is(404)
	if name := s.get(at+".md").is(200, "# books\n", "`/invoices`").Header().Get("Content-Disposition"); name != "attachment; filename=books.md" {
		t.Errorf("the file is named by %q", name)
	}
}
