package client

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/baton/baton/models/status"
)

// answering serves fixed bodies by path and query, and 404 for the rest.
func answering(t *testing.T, bodies map[string]string) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, ok := bodies[strings.TrimPrefix(r.RequestURI, "/api/v1")]
		if !ok || r.Header.Get("Authorization") != "Bearer secret" {
			http.Error(w, "nothing here", http.StatusNotFound)
			return
		}
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return New(server.URL, "secret")
}

func TestListsFollowTheCursorAndKeepTheFilter(t *testing.T) {
	c := answering(t, map[string]string{
		"/runs?limit=1000&process=p":          `{"items": [{"id": "a"}], "next_cursor": "c"}`,
		"/runs?cursor=c&limit=1000&process=p": `{"items": [{"id": "b", "finished_at": null}]}`,
	})
	runs, err := c.Runs(t.Context(), url.Values{"process": {"p"}})
	if err != nil || len(runs) != 2 || runs[1].ID != "b" {
		t.Errorf("got %+v, %v", runs, err)
	}
}

func TestARefusalCarriesItsStatusAndReason(t *testing.T) {
	_, err := answering(t, nil).Job(t.Context(), "j")
	if StatusOf(err) != http.StatusNotFound || err.Error() != "GET /jobs/j: HTTP 404: nothing here" {
		t.Errorf("got %v", err)
	}
}

func TestAwaitingStopsAtAnOutcomeThatWasNotWanted(t *testing.T) {
	c := answering(t, map[string]string{
		"/jobs/j": `{"run_id": "r"}`,
		"/runs/r": `{"id": "r", "status": "failed", "error": "the feed is down"}`,
	})
	if run, err := c.AwaitRun(t.Context(), "j"); err != nil || run.Status != status.RunFailed {
		t.Errorf("awaiting any outcome: %+v, %v", run, err)
	}
	if _, err := c.AwaitRun(t.Context(), "j", status.RunSucceeded); err == nil || !strings.Contains(err.Error(), "the feed is down") {
		t.Errorf("awaiting success: %v", err)
	}
}
