package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/money"
	"github.com/baton/baton/models/status"
)

// summary is what `baton run --json` prints: the run as the API has it, and its first failed records.
type summary struct {
	api.RunInFull
	// TotalCost is with its children and remediation.
	TotalCost money.Amount `json:"total_cost"`
	Failures  []api.Record `json:"failures"`
	WouldSend []unsent     `json:"would_send,omitempty"`
}

// summarise prints a finished run's log and outcome. The store is about to go, so the log is printed whole, with its children's.
func summarise(c console, read models.Reader, run models.Run, asJSON bool) error {
	if err := printLog(c, read, run); err != nil {
		return err
	}
	if err := printLostJobs(c, read); err != nil {
		return err
	}
	cost, err := totalCost(read)
	if err != nil {
		return err
	}
	unsent, err := unsentOf(read, run)
	if err != nil {
		return err
	}
	if !asJSON {
		printUnsent(c, run, unsent)
		_, err := fmt.Fprintln(c.out, describeOutcome(run, cost))
		return err
	}
	failed, err := read.Records(run, models.RecordFilter{Status: status.RecordFailed}, models.Paging{Limit: models.MaxLimit})
	if err != nil {
		return err
	}
	s := summary{TotalCost: cost, WouldSend: unsent, Failures: []api.Record{}}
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
		page, err := read.Log(models.LogFilter{OldestFirst: true}, paging)
		if err != nil {
			return err
		}
		var lines strings.Builder
		for _, entry := range page.Items {
			where := strings.TrimSpace(entry.Step + " " + entry.Key)
			if entry.RunID != run.ID {
				where = strings.TrimSuffix(entry.Process+"/"+where, "/")
			}
			if where != "" {
				fmt.Fprintf(&lines, "%-7s %s: %s\n", entry.Level, oneLine(where), oneLine(entry.Message))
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

// printLostJobs names the children that were scheduled for later.
func printLostJobs(c console, read models.Reader) error {
	processes, err := read.AllProcesses()
	if err != nil {
		return err
	}
	for _, process := range processes {
		jobs, err := read.Jobs(models.JobFilter{Process: process.Name, Statuses: []status.Job{status.JobScheduled}}, models.Paging{Limit: 1})
		if err != nil {
			return err
		}
		if len(jobs.Items) > 0 && jobs.Items[0].Origin == status.FromParent {
			fmt.Fprintf(c.errs, "baton: %s was scheduled for %s, and will not run: baton run keeps no job. Use baton serve for that.\n", process.Name, jobs.Items[0].RunAt)
		}
	}
	return nil
}

// totalCost is all that the throwaway store has booked.
func totalCost(read models.Reader) (total money.Amount, err error) {
	booked, err := read.SpendSince("")
	for _, row := range booked {
		if row.Process == models.Workspace {
			total += row.Amount
		}
	}
	return total, err
}

func describeOutcome(run models.Run, cost money.Amount) string {
	outcome := string(run.Status)
	if run.Status == status.RunRetryScheduled {
		outcome = "failed (a server would try again later)"
	}
	text := fmt.Sprintf("%s: %s in %s. Records: %d completed, %d failed, %d skipped",
		run.Process, outcome, run.FinishedAt.Sub(run.StartedAt), run.Completed, run.Failed, run.Skipped)
	if run.Pending() > 0 {
		text += fmt.Sprintf(", %d not handled", run.Pending())
	}
	if cost > 0 {
		text += ". Cost: " + cost.String()
	}
	if cost > run.Cost {
		text += fmt.Sprintf(", of which %s in the processes that it started", cost-run.Cost)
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
