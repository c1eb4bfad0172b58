package main

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/baton/baton/cmd/internal/client"
)

func TestBrowserMovesThroughUpcomingRunsByKeyboardAndOnANarrowScreen(t *testing.T) {
	server, b := setUp(t, nil)
	api := client.New(server.URL, server.Token)
	for _, name := range []string{"ledger", "payroll"} {
		if _, err := api.Publish(t.Context(), name, "{name: "+name+", steps: [{id: note, log: hello}]}"); err != nil {
			t.Fatal(err)
		}
		schedule := client.NewSchedule{Process: name, Cron: "0 7 * * 2", StartsAt: time.Date(2041, 3, 1, 0, 0, 0, 0, time.UTC)}
		if _, err := api.AddSchedule(t.Context(), schedule); err != nil {
			t.Fatal(err)
		}
	}
	enter := func(selector string) {
		t.Helper()
		b.see(selector, "")
		b.run(`document.querySelector('` + selector + `').focus()`)
		b.press(kb.Enter)
	}
	b.click(`nav a[href="/upcoming"]`)
	enter("#nothing .button")
	b.see("#day-2041-03-05 .coming", "08:00")
	enter(`.segments a[href*="week"]`)
	b.await(`(([a, b]) => b && a.top === b.top && a.right <= b.left && a.height > 15)([...document.querySelectorAll("#week .coming")].map(e => e.getBoundingClientRect()))`)
	enter(`[rel="next"]`)
	b.see("#dates", "11 Mar – 17 Mar 2041")
	b.run(`document.querySelector("#day-2041-03-12 .date").focus()`)
	b.press(kb.Tab)
	b.await(`document.activeElement.ariaLabel.includes("Overlaps payroll")`)

	b.run(`const filter = document.querySelector("[name=process]"); filter.value = "payroll"; filter.dispatchEvent(new Event("change", {bubbles: true}))`)
	b.see(".head", "1 run in view")
	b.do("narrowing the window", chromedp.EmulateViewport(390, 844))
	for _, view := range []string{"month", "week", "agenda"} {
		b.click(`.segments a[href*="` + view + `"]`)
		b.see("#"+view+" .coming", "payroll")
		b.await(fitsTheScreen + ` && !document.querySelector("#` + view + `").innerText.split("Overlaps")[0].includes("ledger")`)
	}
	b.click("#agenda .name")
	b.see("main", "Tuesday")
	b.await(`location.pathname.includes("/schedules")`)
}
