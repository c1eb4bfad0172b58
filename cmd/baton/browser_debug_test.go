package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/baton/baton/cmd/internal/client"
)

func TestBrowserTracesAFailureAndRollsBack(t *testing.T) {
	const source = `name: sales
source: {rows: [{id: 1, net_revenue: 9}, {id: 2, net_revenue: 10.5}, {id: 3, net_revenue: null}]}
key: record.id
steps:
  - {id: ask, if: record.id == 2, approval: Go on?}
  - {id: sum, set: {n: "{{ (record.net_revenue ?? 0) * 2 }}"}}
`
	server, b := setUp(t, nil)
	api, ctx := client.New(server.URL, server.Token), t.Context()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(api.Publish(ctx, "sales", source))
	check(api.Publish(ctx, "sales", strings.Replace(source, "(record.net_revenue ?? 0)", "record.revenue", 1)))
	check(api.Schedule(ctx, client.NewJob{Process: "sales"}))
	b.open(server.URL + "/processes/sales/history")
	b.click("#history a.name")

	// The preview sorts in place, follows the chosen step, and keeps up with the run.
	b.click("#preview-source")
	b.click(`#dock [data-within="net_revenue"]`)
	b.see("#dock tbody tr:first-child", "null")
	b.press(kb.Enter)
	b.see("#dock tbody tr:first-child", "10.5")
	b.click("#step-sum [data-preview]")
	b.see("#dock .extent", "2 records")
	var open struct{ Items []struct{ ID string } }
	check(nil, api.Do(ctx, "GET", "/approvals", nil, &open))
	check(nil, api.Do(ctx, "POST", "/approvals/"+open.Items[0].ID+"/approve", nil, nil))
	b.see("#dock .extent", "3 records")
	b.press(kb.Escape)
	b.await(`document.getElementById("dock").hidden && document.activeElement.matches("#step-sum a")`)

	b.click("#view-logs")
	b.see("#log", "Run ended as failed")
	b.fill("#filters [name=q]", "3")
	b.press(kb.Enter)
	b.await(`location.search.includes("q=3")`)
	b.click("#log tr[id^=entry]:has(td > .id) .cover")
	b.see("dialog #entry-text", "net_revenue")
	b.click("#entry-output")
	b.see("#explorer", "3 records")

	b.open(server.URL + "/processes/sales/versions")
	b.see(".diff .good mark", "record.revenue")
	b.click("#version-1")
	b.click("#roll-back")
	b.see("dialog", "published as version 3")
	b.click("dialog button.primary")
	b.see("#flash", "Rolled back")
	b.see("#version-3", "In use")
}
