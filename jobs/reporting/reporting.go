// Package reporting gathers what a process's report says, for pages, endpoints and assistants alike.
package reporting

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/report"
)

// Of reports on a version of a process or, for 0, on its draft, which goes by the published version's number
// while the two are the same. Schedules, triggers, connections and findings are as they are now.
func Of(ctx context.Context, store *models.Store, processes *catalog.Catalog, actor accounts.Actor, name string, version int) (report.Report, error) {
	if err := actor.Require(accounts.Viewer, "reading a report"); err != nil {
		return report.Report{}, err
	}
	read := store.Read(ctx)
	source, version, err := textOf(read, name, version)
	if err != nil {
		return report.Report{}, err
	}
	parsed, err := definition.Parse(source)
	if err != nil {
		return report.Report{}, err
	}
	around, err := processes.ReportContext(ctx, actor, parsed)
	if err != nil {
		return report.Report{}, err
	}
	around.Version = max(0, version)
	if around.Schedules, err = schedulesOf(read, name); err != nil {
		return report.Report{}, err
	}
	if around.Triggers, err = triggersOf(read, name); err != nil {
		return report.Report{}, err
	}
	return report.Of(parsed, source, around), nil
}

func textOf(read models.Reader, name string, number int) ([]byte, int, error) {
	process, err := read.Process(name)
	if err != nil {
		return nil, 0, err
	}
	if number == 0 && process.DraftChanged {
		draft, err := read.Draft(name)
		return draft.Source, 0, err
	}
	if number == 0 {
		number = process.Version
	}
	version, err := read.Version(name, number)
	return version.Source, number, err
}

func schedulesOf(read models.Reader, process string) (words []string, err error) {
	schedules, err := read.AllSchedules(models.ScheduleFilter{Process: process})
	for _, s := range schedules {
		parts := []string{s.Description + " (" + s.Timezone + ")"}
		say := func(when bool, text string) {
			if when {
				parts = append(parts, text)
			}
		}
		say(s.StartsAt != 0, "from "+timeIn(s.Timezone, s.StartsAt))
		say(s.EndsAt != 0, "until "+timeIn(s.Timezone, s.EndsAt))
		say(s.MaxRuns > 0, "at most "+english.Plural(s.MaxRuns, "run", ""))
		say(s.RowCount > 0, "on "+english.Plural(s.RowCount, "row", "")+" of its own")
		say(!s.SkipOverlap, "even while its last run is unfinished")
		say(!s.Active, "not active")
		say(s.Trouble != "", "cannot fire: "+s.Trouble)
		words = append(words, strings.Join(parts, "; "))
	}
	return words, err
}

func timeIn(zone string, at models.Instant) string {
	location, err := time.LoadLocation(zone)
	if err != nil {
		return at.String()
	}
	return at.Time().In(location).Format("2 Jan 2006, 15:04")
}

// triggersOf never gives a webhook's URL, which is a secret.
func triggersOf(read models.Reader, process string) (words []string, err error) {
	triggers, err := read.Triggers(process, models.Paging{Limit: models.MaxLimit})
	for _, t := range triggers.Items {
		text := "a webhook"
		switch {
		case t.Type == models.FolderTrigger && t.Connection != "":
			text = fmt.Sprintf("a new file at %s on %s", t.Path, t.Connection)
		case t.Type == models.FolderTrigger:
			text = "a new file at " + t.Path
		case t.SignatureHeader != "":
			text += ", signed in " + t.SignatureHeader
		}
		if t.Title != "" {
			text = t.Title + ", " + text
		}
		if !t.Active {
			text += "; not active"
		}
		words = append(words, text)
	}
	return words, err
}
