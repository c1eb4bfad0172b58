package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// summary is what `baton run --json` prints: the run as the API has it, and its first failed records.
type summary struct {
	api.RunInFull
	Failures []api.Record `json:"failures"`
}

// summarise prints a finished run's log and outcome. The store is about to go, so the log is printed whole.
func summarise(c console, read models.Reader, run models.Run, asJSON bool) error {
	if err := printLog(c, read, run); err != nil {
		return err
	}
	if !asJSON {
		_, err := fmt.Fprintln(c.out, describeOutcome(run))
		return err
	}
	failed, err := read.Records(run, models.RecordFilter{Status: status.RecordFailed}, models.Paging{Limit: models.MaxLimit})
	if err != nil {
		return err
	}
	s := summary{Failures: []api.Record{}}
	if s.RunInFull, err = api.ReadRunInFull(read, run); err != nil {
		return err
	}
	for _, record := range failed.Items {
		s.Failures = append(s.Failures, api.RecordOf(run, record))
	}
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

func printLog(c console, read models.Reader, run models.Run) error {
	for paging := (models.Paging{Limit: models.MaxLimit}); ; {
		page, err := read.Log(models.LogFilter{RunID: run.ID, OldestFirst: true}, paging)
		if err != nil {
			return err
		}
		var lines strings.Builder
		for _, entry := range page.Items {
			if entry.Step != "" {
				fmt.Fprintf(&lines, "%-7s %s: %s\n", entry.Level, oneLine(strings.TrimSpace(entry.Step+" "+entry.Key)), oneLine(entry.Message))
			} else if entry.Message != run.Error { // the summary has that
				fmt.Fprintf(&lines, "%-7s %s\n", entry.Level, oneLine(entry.Message))
			}
		}
		fmt.Fprint(c.errs, lines.String())
		if paging.Cursor = page.Next; page.Next == "" {
			return nil
		}
	}
}

func describeOutcome(run models.Run) string {
	outcome := string(run.Status)
	if run.Status == status.RunRetryScheduled {
		outcome = "failed (a server would try again later)"
	}
	text := fmt.Sprintf("%s: %s in %s. Records: %d completed, %d failed, %d skipped",
		run.Process, outcome, run.FinishedAt.Sub(run.StartedAt), run.Completed, run.Failed, run.Skipped)
	if run.Pending() > 0 {
		text += fmt.Sprintf(", %d not handled", run.Pending())
	}
	return strings.TrimSpace(text + ".\n" + oneLine(run.Error))
}

// oneLine keeps users' text from steering the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
