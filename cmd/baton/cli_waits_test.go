package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRunStopsAtAnApprovalOnceAllElseIsDone(t *testing.T) {
	asking := tempFile(t, "pay.yaml", `
name: pay
callable: true
key: record.id
steps:
  - {id: nap, if: record.id == 1, wait: {for: 300ms}}
  - {id: ask, if: record.id == 2, approval: {message: "Pay {{ record.id }}?", expires: 3d}, on_error: continue}
  - {id: pay, log: "paid {{ record.id }}"}
`)
	baton(t, "run", asking, "--payload", `{"id":3}`).expect(t, 0, "paid 3")
	stopped := baton(t, "run", asking, "--payload", `[{"id":1},{"id":2}]`)
	stopped.expect(t, 1, "paid 1", "step ask asks for approval: Pay 2?", "nobody can answer", "stopped", "1 not handled")
	if strings.Contains(stopped.errs, "paid 2") {
		t.Errorf("a record went on without its approval:\n%s", stopped.errs)
	}
	parent := tempFile(t, "close.yaml", "name: close\nsteps: [{id: call, run_process: {process: pay, payload: {id: 2}}}]\n")
	baton(t, "run", parent, asking).expect(t, 1, "pay: step ask asks for approval", "close: stopped")
}

func TestRunTakesTheFilesOfChildrenAndAddsUpTheCost(t *testing.T) {
	parent := tempFile(t, "close.yaml", `
name: close
steps:
  - {id: call, run_process: {process: book}, cost: 0.1}
  - {id: say, log: "got {{ steps.call.entry }}"}
  - {id: later, schedule_process: {process: book, at: 1h}}
`)
	const book = "name: book\nsteps: [{id: nap, wait: {for: 600ms}}, {id: post, log: booked, cost: 0.2}]\noutput: {entry: 7}\n"
	child := tempFile(t, "book.yaml", book+"callable: true\n")
	baton(t, "run", parent).expect(t, 2, "step call calls the process book", "name that file too")
	baton(t, "run", parent, tempFile(t, "book.yaml", book)).expect(t, 2, "needs callable: true")
	baton(t, "run", parent, child, child).expect(t, 2, "both hold the process book")
	baton(t, "run", parent, child).expect(t, 0, "close: Waiting for book", "book: Waiting at step nap, until 20", "book/post: booked", "got 7",
		"Cost: 0.30, of which 0.20 in", "book was scheduled for", "will not run")

	var printed summary
	if err := json.Unmarshal([]byte(baton(t, "run", "--json", child).out), &printed); err != nil {
		t.Fatal(err)
	}
	if printed.Cost.String() != "0.20" || printed.TotalCost.String() != "0.20" {
		t.Errorf("the cost is %s, and the total %s", printed.Cost, printed.TotalCost)
	}
}

func TestRunStopsAChildThatExpectPausedAndSeesARemediationOut(t *testing.T) {
	parent := tempFile(t, "close.yaml", "name: close\non_failure: ticket\nsteps: [{id: call, run_process: {process: book}}]\n")
	child := tempFile(t, "book.yaml", "name: book\ncallable: true\nsource: {rows: [1, 2]}\nexpect: {max: 1}\nsteps: [{id: post, log: booked}]\n")
	ticket := tempFile(t, "ticket.yaml", `{name: ticket, steps: [{id: nap, wait: {for: 100ms}}, {id: open, log: "for {{ trigger.payload.process }}"}]}`)
	baton(t, "run", parent, child, ticket).expect(t, 1, "book: The source gave 2 records", "book was stopped", "ticket/open: for close")
	baton(t, "run", parent, child).expect(t, 1, "on_failure could not start ticket")
}
