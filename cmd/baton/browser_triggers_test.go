package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const orders = `{name: orders, title: Shop orders, source: {file: {path: in/*.csv, move_to: done}}, steps: [{id: note, log: "Order {{ record.id }}"}]}`

func (b *tab) textOf(selector string) string {
	b.t.Helper()
	b.see(selector, "")
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(`document.querySelector(%q).textContent`, selector)))
	if err != nil {
		b.fail("reading "+selector, err)
	}
	return text
}

func TestBrowserManagesAWebhookAndAWatchOnANarrowScreen(t *testing.T) {
	// Chromium logs the refused form as an error.
	server, b := setUp(t, nil, "status of 422")
	b.open(server.URL + "/new-process/yaml")
	b.fill("textarea[name=source]", orders)
	b.click("button[value=publish]")
	b.see("#flash", "Published")
	b.do("narrowing the window", chromedp.EmulateViewport(390, 844))
	b.click(`.tabs a[href$="/triggers"]`)

	b.click(`#none a[href*="type=webhook"]`)
	b.fill("dialog [name=title]", "Orders from the shop")
	b.await(`!document.querySelector("[name=secret]").checkVisibility()`)
	b.click("dialog [value=hmac]")
	b.click("dialog button.primary")
	b.see("dialog [role=alert]", "needs the secret")
	b.fill("dialog [name=secret]", "plum-4471")
	b.click("dialog button.primary")
	b.see("#flash", "Webhook added")
	b.click("button[data-copy^=url]")
	b.await(`["Copied", "Selected"].includes(document.querySelector("button[data-copy^=url]").textContent)`)
	b.click(".trigger summary")
	url, example := b.textOf(".trigger .address"), b.textOf(".trigger pre")
	b.await(fitsTheScreen + ` && !document.documentElement.outerHTML.includes("plum-4471")`)
	if _, err := exec.LookPath("curl"); err == nil {
		if said, err := exec.Command("sh", "-c", "SECRET=plum-4471\n"+example).Output(); !strings.Contains(string(said), `"origin":"trigger"`) {
			t.Fatalf("the example gave %s, %v", said, err)
		}
		b.see("#events", "example-1")
	}
	post := func(want int) {
		t.Helper()
		answer, err := http.Post(url, "application/json", nil)
		if err != nil || answer.Body.Close() != nil || answer.StatusCode != want {
			t.Fatalf("got %v, %v; want %d", answer, err, want)
		}
	}
	post(http.StatusForbidden)
	b.see(".trigger .notice", "has no X-Hub-Signature-256 header")
	b.click(`.trigger a[href*="/renew"]`)
	b.see("dialog", "stops working at once")
	b.click("dialog button.grave")
	b.see("#flash", "URL renewed")
	post(http.StatusNotFound)
	b.click(`.trigger a[href*="/off"]`)
	b.click("dialog button.primary")
	b.see(".trigger header .status", "Off")

	b.click("#all a")
	b.click(`#add a[href*="type=folder"]`)
	b.await(`document.querySelector("dialog [name=path]")?.value === "in/*.csv"`)
	b.see("dialog", "moves it to “done”")
	b.fill("dialog [name=quiet_seconds]", "1")
	b.click("dialog button.primary")
	b.see(".trigger .notice.bad", `There is no folder "in"`)
	folder := filepath.Join(server.Dir, "files", "in")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "monday.csv"), []byte("id,total\n1,5\n2,7\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	b.see("#events", "2 completed")
	b.await(fitsTheScreen + ` && !document.querySelector(".trigger .notice")`)
	b.click("#all a")
	b.see("#add", "")
	b.click(`.trigger + .trigger a[href*="/delete"]`)
	b.click("dialog button.grave")
	b.see("#flash", "Trigger deleted")
	b.await(`document.querySelectorAll(".trigger").length === 1`)
}
