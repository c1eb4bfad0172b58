package main

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/baton/baton/cmd/internal/client"
)

func TestBrowserAddsAWebhookAndMendsWhatNeedsAttentionOnANarrowScreen(t *testing.T) {
	var mended atomic.Bool
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			http.Error(w, "<b>no_service</b>", http.StatusNotFound)
		}
	}))
	defer outside.Close()
	// Chromium logs the refused form as an error.
	server, b := setUp(t, nil, "status of 422")
	b.do("narrowing the window", chromedp.EmulateViewport(390, 844))
	b.click(`.sidebar nav a[href="/settings"]`)
	b.click("#add-webhook")
	b.fill("dialog [name=name]", "Chat <ops>")
	b.fill("dialog [name=url]", "hooks.example.com/secret-token")
	b.click("dialog [value=paused]")
	b.click("dialog button.primary")
	b.see("dialog [role=alert]", "must start with http")
	const secretIsGone = `!document.documentElement.outerHTML.includes("secret-token")`
	b.await(secretIsGone + ` && !document.querySelector("[value=paused]").checked`)
	b.fill("dialog [name=url]", outside.URL+"/secret-token")
	b.click("dialog button.primary")
	b.see("#recipients", "Chat <ops>")
	b.click("#recipients td button")
	b.see("#trial.bad", "answered 404: no_service")
	b.await(fitsTheScreen + " && " + secretIsGone)

	api := client.New(server.URL, server.Token)
	file := "name: post\nsource: {rows: [{id: 1}, {id: 2}]}\nnotify: [{connection: mail, to: ops@example.com, events: stalled}]\n" +
		"steps: [{id: send, if: record.id == 2, http: {method: POST, url: " + outside.URL + "}}]"
	if _, err := api.Publish(t.Context(), "post", file); err != nil {
		t.Fatal(err)
	}
	if _, err := api.Schedule(t.Context(), client.NewJob{Process: "post"}); err != nil {
		t.Fatal(err)
	}
	b.open(server.URL)
	b.see("#attention", "Notices lack the connection mail")
	b.see("#attention", "1 notice to Chat <ops> cannot be delivered")
	b.await(fitsTheScreen + " && " + secretIsGone)
	mended.Store(true)
	b.click(`#attention a[href*="/retry"]`)
	b.click("dialog button.primary")
	b.see("#flash", "tried again")
	b.click(`#concern-last-post a[href*="/resume"]`)
	b.click("dialog button.primary")
	b.see("#flash", "Resum")
	b.open(server.URL + "/notices")
	b.see("#notices", "post: recovered")
	b.await(fitsTheScreen)
	b.open(server.URL + "/processes/post")
	b.await(`document.querySelectorAll("#attention li").length === 1`)

	b.open(server.URL + "/settings")
	b.click(`#recipients a[href*="/remove"]`)
	b.click("dialog button.grave")
	b.see("#recipients", "Nobody is told yet")
}
