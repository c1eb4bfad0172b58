package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/client"
	"github.com/baton/baton/models/status"
)

func TestTheDemoPrintsASignedInLinkAndShowsEveryOutcome(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	printed, out := io.Pipe()
	token, ended := strings.Repeat("t", 32), make(chan int)
	go func() {
		status := execute(ctx, []string{"demo", "--listen=" + anyPort, "--admin-token=" + token}, console{out, t.Output()})
		out.Close()
		ended <- status
	}()
	defer func() {
		if stop(); <-ended != 0 {
			t.Error("the demo did not end cleanly")
		}
	}()
	var link *url.URL
	for lines := bufio.NewScanner(printed); link == nil && lines.Scan(); {
		if text := strings.TrimSpace(lines.Text()); strings.HasPrefix(text, "http://") {
			link, _ = url.Parse(text)
		}
	}
	if link == nil {
		t.Fatal("the demo printed no link")
	}

	api := client.New("http://"+link.Host, token)
	for _, outcome := range []status.Run{status.RunSucceeded, status.RunPartial, status.RunFailed, status.RunRetryScheduled} {
		err := client.Until(ctx, func() (bool, error) {
			runs, err := api.Runs(ctx, url.Values{"status": {string(outcome)}})
			return len(runs) > 0, err
		})
		if err != nil {
			t.Fatalf("waiting for a %s run: %v", outcome, err)
		}
	}
	jar, _ := cookiejar.New(nil)
	response, err := (&http.Client{Jar: jar}).Get(link.String())
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "invoice-reminders") {
		t.Errorf("the link led to %s, which does not show the sample process", response.Request.URL)
	}
}
