package web_test

import (
	"testing"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

func TestOnlyTheRightRolesResumeAnswerAndSetLimits(t *testing.T) {
	s := start(t)
	s.publish("books", "Books")
	run := s.failedRun("books", "it broke", "1")
	approval := models.Approval{ID: models.NewID(), Process: "books", RunID: run.ID, Message: "Pay?", Status: status.ApprovalOpen}
	must(0, s.Store.Write(s.Context(), func(tx *models.Tx) error { return tx.SaveApproval(approval) }))
	at := "/runs/" + run.ID.String()
	s.get("/spend").is(200, `href="/settings"`, "Save limit")

	s.become(accounts.Editor)
	s.get("/spend").is(200).lacks(`href="/settings"`, "Save limit")
	s.post("/spend", "daily_limit", "5").is(403, "admin role")
	s.get("/approvals").is(200, "/approve?")

	s.become(accounts.Viewer)
	for _, path := range []string{"/history", "/approvals", at, at + "/records/0"} {
		s.get(path).is(200).lacks("/resume", "/approve?", "/reject", `name="record"`)
	}
	for _, path := range []string{at + "/resume", "/approvals/" + approval.ID.String() + "/approve", "/approvals/" + approval.ID.String() + "/reject", "/processes/books/keys/forget?key=1"} {
		s.post(path).is(403, "operator role")
	}
}

func TestTheSidebarStopsCountingApprovals(t *testing.T) {
	s := start(t)
	must(0, s.Store.Write(s.Context(), func(tx *models.Tx) error {
		for range 120 {
			must(0, tx.SaveApproval(models.Approval{ID: models.NewID(), RunID: models.NewID(), Status: status.ApprovalOpen}))
		}
		return nil
	}))
	s.get("/approvals").is(200, `class="tally">99&#43;<`, "Next page")
}

func TestUnpauseSaysHowManyTriggerEventsWillRun(t *testing.T) {
	s := start(t)
	s.publish("books", "Books")
	s.post("/processes/books/pause").leadsTo("/")
	must(0, s.Store.Write(s.Context(), func(tx *models.Tx) error {
		for _, origin := range []status.Origin{status.FromTrigger, status.FromTrigger, status.FromRemediation} {
			must(0, tx.AddJob(models.Job{ID: models.NewID(), Kind: status.RunProcess, Process: "books", Status: status.JobScheduled, Held: true, Origin: origin}))
		}
		return nil
	}))
	s.get("/processes/books/unpause").is(200, "3 held jobs", "2 trigger events came while it was paused", "1 remediation will run")
}

func TestTheQuickReferenceHasEveryKind(t *testing.T) {
	start(t).get("/new-process/yaml").is(200, "<code>schedule_process</code>", "<code>approval</code>", "<code>file</code>")
}
