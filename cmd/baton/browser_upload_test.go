package main

import (
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowserUploadsAFileWithScheduleAJob(t *testing.T) {
	server, b := setUp(t, nil, "status of 422")
	for name, source := range map[string]string{"prices": "{file: {}}", "folder": "{file: {path: in/*.csv}}", "listed": "{rows: [1]}"} {
		b.open(server.URL + "/new-process/yaml")
		b.fill("#source", "name: "+name+"\nsource: "+source+"\nsteps: [{id: note, log: hi}]\n")
		b.click("#publish")
		b.see("#flash", "Published")
	}
	choose := func(process string) {
		b.run(`const field = document.querySelector("[name=process]"); field.value = "` + process + `"; field.dispatchEvent(new Event("change", {bubbles: true}))`)
	}
	attach := func(path string) {
		b.do("choosing a file", chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
	}
	b.open(server.URL + "/jobs")
	b.click("a[href^='/jobs/new']")
	b.see("dialog", "up to 256 MiB")
	choose("listed")
	b.await(`!document.querySelector("[name=file]")`)
	choose("folder")
	b.see("dialog", "in place of in/*.csv")

	huge := tempFile(t, "huge.csv", "")
	if err := os.Truncate(huge, 256<<20+1); err != nil {
		t.Fatal(err)
	}
	attach(huge)
	b.await(`document.querySelector("[name=file]").validationMessage.includes("256 MiB")`)
	attach(tempFile(t, "March prices.csv", "item,price\nbolt,1.20\nnut,0.40\n"))
	choose("prices")
	b.await(`document.querySelector("[name=file]").required && document.querySelector("[name=file]").files.length === 1`)

	b.click("dialog summary")
	b.fill("[name=payload]", `{"month": `)
	b.click("dialog .primary")
	b.see("[role=alert]", "payload")
	b.see("form.sheet", "March prices.csv")
	b.fill("[name=payload]", `{"month": 3}`)
	b.click("form.sheet .primary")
	b.await(`location.pathname === "/jobs"`)
	b.open(server.URL + "/history")
	b.click("main a[href^='/runs/']")
	b.see("main", "Read the upload March prices.csv: 2 records")
}
