package web_test

import (
	"testing"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
)

func TestOverviewWordsSchedulesAndJobsNamesTheirSlots(t *testing.T) {
	s := start(t)
	first := s.clocked("books", time.Minute, "0 9 * * 1-5")
	for _, cron := range []string{"0 10 * * *", "0 11 * * *", "0 12 * * *"} {
		settings := schedules.Defaults()
		settings.Rule, settings.Active = models.Rule{Cron: cron, Timezone: "Asia/Tokyo"}, cron != "0 10 * * *"
		must(schedules.New(s.Store, s.Catalog).Create(s.Context(), s.admin, "books", settings))
	}
	link := `href="/schedules/` + first.ID.String() + `"`
	s.get("/").is(200, "Every 60 minutes", link, "At 09:00 on weekdays</span>", "At 11:00 every day", "Asia/Tokyo", "and 1 more schedule<").lacks("At 10:00", "At 12:00")
	s.get("/processes/books").is(200, link, "At 12:00 every day").lacks("At 10:00", "more schedule")
	s.get("/jobs").is(200, "A slot of <a "+link).lacks("Runs once")
	s.get("/jobs/"+first.NextJobID.String()+"/cancel").is(200, "Only this slot is left out")

	s.post("/processes/books/pause").leadsTo("/")
	s.get("/").is(200, "At 09:00 on weekdays", "Held while paused")
}
