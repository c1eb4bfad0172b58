package web_test

import (
	"encoding/csv"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/baton/baton/models/accounts"
)

func TestUsersTextStaysTextOnEveryPage(t *testing.T) {
	const markup = `"></textarea><img src=x>`
	s := start(t)
	s.publish("books", markup)
	run := s.failedRun("books", markup, markup)
	s.post("/jobs/new", "process", "books", "cycle", "none").leadsTo("/")
	at, escaped := "/runs/"+run.ID.String(), url.QueryEscape(markup)
	for _, path := range []string{
		"/", "/?q=" + escaped, "/jobs", "/jobs/new?payload=" + escaped, "/history", "/history?key=" + escaped,
		"/processes/books", "/processes/books/jobs", "/processes/books/history",
		"/processes/books/edit", "/processes/books/edit?step=note", "/processes/books/edit/yaml", "/processes/books/edit/publish",
		"/processes/books/pause", "/processes/books/unpause", "/processes/books/stop",
		at, at + "?key=" + escaped, at + "/records/0", at + "/requeue", at + "/resume", at + "/pause", at + "/unpause", at + "/stop",
		"/cycles/" + run.CycleID.String() + "/dismiss", "/jobs/" + s.scheduledJobs()[0].ID.String() + "/cancel",
	} {
		s.get(path).is(200, "&lt;img src=x&gt;").lacks("<img", "ZgotmplZ", " style=")
	}
	s.post("/new-process/yaml", "source", markup).is(422, "&lt;img src=x&gt;").lacks("<img")
	s.post("/sign-in", "email", markup, "password", "wrong").is(422, "&lt;img src=x&gt;").lacks("<img")
}

func TestPagesOfferAndAllowOnlyWhatTheRoleMay(t *testing.T) {
	s := start(t)
	s.publish("books", "Books")
	run := s.failedRun("books", "it broke", "1")
	at := "/runs/" + run.ID.String()

	s.become(accounts.Viewer)
	for _, path := range []string{"/", "/jobs", "/history", "/processes/books", at} {
		s.get(path).is(200).lacks("/requeue", "/dismiss", "/pause", "/stop", "/jobs/new", "/edit", "/new-process")
	}
	for _, path := range []string{at + "/requeue", "/jobs/new?process=books", "/processes/books/pause", "/processes/books/stop", "/cycles/" + run.CycleID.String() + "/dismiss"} {
		s.get(path).is(403, "operator role")
		s.post(path).is(403, "operator role")
	}
	if jobs := s.scheduledJobs(); len(jobs) > 0 || must(s.read().Process("books")).Paused {
		t.Errorf("a viewer changed something; jobs: %v", jobs)
	}

	s.become(accounts.Operator)
	s.get("/processes/books").is(200, "/requeue", "/dismiss", "/pause", "/jobs/new").lacks("/edit")
	s.get("/processes/books/edit").is(403, "editor role")
	for _, path := range []string{"/processes/books/edit", "/processes/books/edit/yaml", "/processes/books/edit/publish", "/new-process", "/new-process/yaml", "/check-process"} {
		s.post(path, "revision", "0", "source", hourly("other", "Other")).is(403, "editor role")
	}
	s.post(at + "/requeue").leadsTo("/")
}

func TestSignedOutVisitorsComeBackToTheirPage(t *testing.T) {
	s := start(t)
	s.get("/nowhere").is(404, "no page at this address")
	s.post("/sign-out").leadsTo("/sign-in")
	s.get("/nowhere").leadsTo("/sign-in?next=%2Fnowhere")
	s.get("/history?key=7").leadsTo("/sign-in?next=%2Fhistory%3Fkey%3D7")
	s.get("/sign-in?next=%2Fhistory%3Fkey%3D7").is(200, `name="next" value="/history?key=7"`)
	s.post("/sign-in", "email", email, "password", password, "next", "/history?key=7").leadsTo("/history?key=7")
	s.get("/history").is(200)
}

func TestNextNeverLeadsToAnotherSite(t *testing.T) {
	s := start(t)
	s.publish("books", "Books")
	for _, next := range []string{
		"https://example.com", "//example.com", "///example.com", `/\example.com`, "/\t/example.com", "/\n/example.com",
		"/.//example.com", " //example.com", "javascript:void(0)", "example.com",
	} {
		s.post("/processes/books/pause", "next", next).leadsTo("/")
		s.get("/processes/books/pause?next="+url.QueryEscape(next)).is(200, `name="next" value="/"`)
	}
	s.post("/sign-in", "email", email, "password", password, "next", "//example.com").leadsTo("/")
}

func TestAFlashShowsOnceAndCannotBeWritten(t *testing.T) {
	s := start(t)
	s.publish("books", "Books")
	s.post("/processes/books/pause", "next", "/jobs").leadsTo("/jobs")
	s.get("/jobs").is(200, "Process paused.")
	s.get("/jobs").lacks(`id="flash"`)
	s.cookies["baton_flash"] = "Telephone-us"
	s.get("/jobs").is(200).lacks("Telephone-us", `id="flash"`)
}

func TestCSVHasEveryRecordAndNoFormula(t *testing.T) {
	keys := []string{"=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t1", "-12.50", "a,\"b\"\nc", "Müller"}
	want := []string{"'=1+1", "'+1", "'-1+1", "'@SUM(A1)", "' =1", "'\t1", "-12.50", "a,\"b\"\nc", "Müller"}
	for i := range 450 {
		keys, want = append(keys, strconv.Itoa(i)), append(want, strconv.Itoa(i))
	}
	s := start(t)
	s.publish("books", "Books")
	file := s.get("/runs/" + s.failedRun("books", "=cause", keys...).ID.String() + "/records.csv").is(200)
	text, marked := strings.CutPrefix(file.Body.String(), "\uFEFF")
	rows := must(csv.NewReader(strings.NewReader(text)).ReadAll())
	if header := strings.Join(rows[0], " "); !marked || header != "record key status note input note.status note.error note.output" {
		t.Errorf("byte order mark: %v; header: %s", marked, header)
	}
	if first := []string{"1", "'=1+1", "failed", "'=cause", `"=1+1"`, "error", "'=cause", `"=1+1"`}; !slices.Equal(rows[1], first) {
		t.Errorf("the first row is %q, want %q", rows[1], first)
	}
	var got []string
	for _, row := range rows[1:] {
		got = append(got, row[1])
	}
	if !slices.Equal(got, want) {
		t.Errorf("the keys are %q, want %q", got, want)
	}
}
