package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/cmd/internal/client"
	"github.com/baton/baton/models/status"
)

// report checks that the only new mail is a run's report on so many lines, and returns its attachment's rows.
func (r *recipe) report(run client.Run, lines string) string {
	r.t.Helper()
	letter := r.mailed("payables@example.com: Quarry Lane Packaging: " + lines + " statement lines to check")[0]
	book, err := excelize.OpenReader(bytes.NewReader(letter.Attachments["statement-"+run.ID+".xlsx"]))
	r.check(err)
	defer book.Close()
	rows, err := book.GetRows(book.GetSheetName(0))
	r.check(err)
	var got strings.Builder
	for _, row := range rows {
		got.WriteString("\n" + strings.Join(row, "|"))
	}
	return got.String()
}

// mailedExceptions checks the report on the sample statement.
func (r *recipe) mailedExceptions(run client.Run) {
	r.t.Helper()
	want := `
Invoice|Date|On the statement|In the ledger|Problem
004203|2026-01-03|309.3|390.3|The amounts differ
004210|2026-01-10|611||Not in the ledger
004217|2026-01-17|912.7|1825.4|Booked more than once`
	if got := r.report(run, "3 of 20"); got != want {
		r.t.Errorf("the attachment holds%s\nwant%s", got, want)
	}
}

func TestAStatementsExceptionsAreMailedOnceAsAWorkbook(t *testing.T) {
	r := startRecipe(t, "supplier-statement")
	r.mailedExceptions(r.run(status.RunSucceeded))
	r.run(status.RunSucceeded)
	r.mailed()

	r.check(r.DeliverStatement("february.xlsx", backoffice.Statement()[:2]))
	if run := r.run(status.RunSucceeded); run.Counts.Skipped != 2 {
		t.Errorf("a statement that agrees gave %+v", run.Counts)
	}
	r.mailed()
	if checked, _ := filepath.Glob(filepath.Join(r.files, "statements", "checked", "*.xlsx")); len(checked) != 2 {
		t.Errorf("the checked statements are %v", checked)
	}
}

func TestRequeueMakesUpForAStatementCheckThatBroke(t *testing.T) {
	r := startRecipe(t, "supplier-statement")
	requeue := func(run client.Run, outcome status.Run) client.Run {
		job, err := r.api.Requeue(r.ctx, run.ID)
		r.check(err)
		return r.await(job, outcome)
	}
	books := filepath.Join(r.files, backoffice.Books)
	r.check(os.Rename(books, books+".away"))
	run := r.run(status.RunFailed)
	if unchecked := r.report(run, "20 of 20"); strings.Count(unchecked, "connecting to books.db") != 20 {
		t.Errorf("with the ledger away, the attachment holds%s", unchecked)
	}

	r.check(os.Rename(books+".away", books))
	relent := r.refuseMail("payables@example.com", 550)
	if run = requeue(run, status.RunFailed); !strings.Contains(run.Error, "550") {
		t.Errorf("the run failed with %q", run.Error)
	}
	relent()
	r.mailedExceptions(requeue(run, status.RunSucceeded))
}
