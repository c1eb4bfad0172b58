package web_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

// clocked publishes a process that has taken so long, and gives it a schedule in UTC.
func (s *site) clocked(name string, took time.Duration, cron string) models.Schedule {
	s.publish(name, name)
	must(0, s.Store.Write(s.Context(), func(tx *models.Tx) error {
		return tx.AddRun(models.Run{
			ID: models.NewID(), Process: name, Origin: status.FromManual, Status: status.RunSucceeded, StartedAt: tx.Now().Add(-took), FinishedAt: tx.Now(),
		})
	}))
	settings := schedules.Defaults()
	settings.Cron = cron
	return must(schedules.New(s.Store, s.Catalog).Create(s.Context(), s.admin, name, settings))
}

// day is the part of a Month or Week that shows one date.
func (a answer) day(date string) answer {
	part := regexp.MustCompile(`(?s)id="day-` + date + `".*?(id="day-|</section>)`).FindString(a.Body.String())
	if part == "" {
		a.t.Errorf("%s: the page has no %s", a.to, date)
	}
	recorder := *a.ResponseRecorder
	recorder.Body, a.ResponseRecorder = bytes.NewBufferString(part), &recorder
	return a
}

func (a answer) hasBlocks(want ...string) {
	a.t.Helper()
	var got []string
	for _, m := range regexp.MustCompile(`<foreignObject x="(.*?)%" y="(.*?)%" width="(.*?)%" height="(.*?)%">.*?<b>(.*?)</b>`).FindAllStringSubmatch(a.Body.String(), -1) {
		got = append(got, fmt.Sprint(m[1:]))
	}
	if !slices.Equal(got, want) {
		a.t.Errorf("%s: the bars are %q, want %q", a.to, got, want)
	}
}

func TestWeekSizesBarsAndSetsCollisionsSideBySide(t *testing.T) {
	s := start(t)
	s.clocked("long", 3*time.Hour, "0 9 19 1 *")
	s.clocked("short", time.Hour, "0 10 19 1 *")
	s.clocked("after", 90*time.Minute, "0 12 19 1 *")
	s.clocked("night", 4*time.Hour, "0 23 19 1 *")
	week := s.get("/upcoming?view=week&date=2027-01-20").is(200, "18 Jan – 24 Jan 2027", "4 runs in view", "Overlaps long", "Overlaps short")
	week.day("2027-01-19").hasBlocks("[0.00 37.50 50.00 12.50 long]", "[50.00 41.67 50.00 4.17 short]", "[0.00 50.00 100.00 6.25 after]", "[0.00 95.83 100.00 4.17 night]")
	week.day("2027-01-20").hasBlocks("[0.00 0.00 100.00 12.50 night]")
	s.get("/upcoming?view=agenda&process=short").is(200, "1 run in view", "Overlaps long", "About 1 h<").lacks("12:00</time>")
}

func TestUpcomingFollowsTheReadersClocks(t *testing.T) {
	s := start(t)
	s.cookies["baton_zone"] = "Europe/Berlin"
	s.clocked("hourly", time.Minute, "30 0,1,22,23 * 3,10 *")
	autumn := s.get("/upcoming?view=week&date=2027-10-31").day("2027-10-31").is(200, "Clocks go back", "(UTC)", "02:30 CEST", "02:30 CET", ", 00:30 ·", ", 01:30 ·", ", 23:30 ·")
	autumn.is(200, `x="50.00%" y="10.42%"`).lacks("Overlaps")
	s.get("/upcoming?view=week&date=2027-03-28").day("2027-03-28").is(200, "Clocks go forward", ", 01:30 ·", ", 03:30 ·").lacks("02:30")

	// Havana skips the midnight that would begin 14 March.
	s.cookies["baton_zone"] = "America/Havana"
	s.clocked("late", time.Minute, "30 4,5 14 3 *")
	month := s.get("/upcoming?date=2027-03-01&process=late")
	month.day("2027-03-13").is(200, "23:30</time>").lacks("Clocks")
	month.day("2027-03-14").is(200, "01:30</time>", "Clocks go forward")
}

func TestACrowdedDayShowsTheRarestAndLeadsToItsAgenda(t *testing.T) {
	s := start(t)
	for i := range 6 {
		s.clocked(fmt.Sprint("daily-", i), time.Minute, "0 9 * * *")
	}
	s.clocked("close", time.Minute, "0 9 20 * *")
	s.clocked("poll", time.Second, "* * * * *")
	const agenda = `href="/upcoming?date=2027-01-20&amp;view=agenda">and `
	s.get("/upcoming").is(200, "January 2027").day("2027-01-20").is(200, "<b>close</b>", agenda+"4 more").lacks("<b>poll</b>")
	s.get("/upcoming?view=week&date=2027-01-20").day("2027-01-20").is(200, "<b>close</b>", "1,440×", agenda+"4 more")
	s.get("/upcoming?view=agenda&date=2027-01-20").is(200, "1,440 runs", "to 23:59", "Next page")
}

func TestUpcomingSaysWhatToDoWhenItHasNothingToShow(t *testing.T) {
	s := start(t)
	s.get("/upcoming").is(200, "No runs are coming", "Go to Schedules")
	s.clocked("yearly", time.Minute, "0 9 3 6 *")
	s.get("/upcoming?view=week").is(200, "The next is on Thursday 3 June 2027", `href="/upcoming?date=2027-06-03&amp;view=week"`)
	s.get("/upcoming?date=2026-03-31").is(200, "These dates have passed", "date=2026-02-01", "date=2026-04-01")
	s.get("/upcoming?view=year").is(422, "month, week or agenda")
	s.get("/upcoming?date=2027-02-30").is(422, "is not a date")
	s.get("/upcoming?date=9999-12-31").is(422, "100 years")
	s.get("/upcoming?date=0001-01-01").is(422, "100 years")
	s.get("/upcoming?process=ghost").is(404, "ghost")
}

func TestAViewerSeesEstimatesAndTitlesAsText(t *testing.T) {
	s := start(t)
	s.publish("books", `"><img src=x>`)
	s.post("/jobs/new", "process", "books").leadsTo("/")
	s.become(accounts.Viewer)
	for _, view := range []string{"month", "week", "agenda"} {
		s.get("/upcoming?view="+view).is(200, "&lt;img src=x&gt;", `class="coming quiet estimate"`, "Every 60 minutes", `href="/processes/books"`).lacks("<img", "ZgotmplZ", " style=")
	}
}
