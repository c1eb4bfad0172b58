package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/baton/baton/cmd/internal/client"
	"github.com/baton/baton/models/status"
)

func TestTheCloseIsMendedByResumeSignedOffAndDoneOnce(t *testing.T) {
	r := startRecipe(t, "month-end-close")
	for _, name := range []string{"close-accruals", "close-bank", "close-alert"} {
		r.publish(name)
	}
	r.trap("POST /ledger/entries", func() int { return http.StatusUnprocessableEntity })
	failed := r.run(status.RunFailed)
	r.check(client.Until(r.ctx, func() (bool, error) { return len(r.Mail.Messages()) > 0, nil }))
	alert := r.mailed("finance@example.com: The month-end close has stopped")[0]
	if !strings.Contains(alert.Text, "422") || !strings.Contains(alert.Text, "/runs/"+failed.ID) {
		t.Errorf("the alert says %s", alert.Text)
	}

	resumed := r.resume(failed, status.RunWaiting)
	var open struct {
		Items []struct{ ID, Message string }
	}
	r.check(client.Until(r.ctx, func() (bool, error) {
		err := r.api.Do(r.ctx, http.MethodGet, "/approvals", nil, &open)
		return len(open.Items) == 1, err
	}))
	if want := "Lock 2030-06? 4 accruals were posted, for €12,505.00, and 6 bank lines were matched."; open.Items[0].Message != want {
		t.Errorf("the approval asks: %s", open.Items[0].Message)
	}
	r.trap("POST /ledger/locks", func() int { return 0 })
	r.check(r.api.Do(r.ctx, http.MethodPost, "/approvals/"+open.Items[0].ID+"/approve", nil, nil))
	r.check(client.Until(r.ctx, func() (bool, error) {
		var run client.Run
		err := r.api.Do(r.ctx, http.MethodGet, "/runs/"+resumed.ID, nil, &run)
		return run.Status == status.RunSucceeded, err
	}))
	r.mailed("finance@example.com: 2030-06 is closed")
	if again := r.run(status.RunSucceeded); again.Counts.Skipped != 1 {
		t.Errorf("a second close counts %+v", again.Counts)
	}
	r.mailed()
}
