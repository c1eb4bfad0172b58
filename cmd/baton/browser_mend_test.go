package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// publishAndRun publishes a new process in the editor, schedules a job, and opens its run.
func (b *tab) publishAndRun(url, source string) {
	b.t.Helper()
	b.open(url + "/new-process/yaml")
	b.fill("#source", source)
	b.click("#publish")
	b.see("#flash", "Published")
	b.click(`.head a[href^="/jobs/new"]`)
	b.click("dialog button.primary")
	b.see("#flash", "Job scheduled")
	b.click("#recent a.name")
}

func TestBrowserFixesAndResumesAPartialRun(t *testing.T) {
	const source = `name: fees
source: {rows: [{id: 1, amount: 10}, {id: 2}, {id: 3}, {id: 4}]}
key: record.id
steps:
  - {id: note, log: "seen {{ record.id }}"}
  - {id: fee, set: {total: "{{ record.amount * 2 }}"}}
`
	server, b := setUp(t, nil)
	b.publishAndRun(server.URL, source)
	b.see("#outcome", "Partial")
	b.see("#causes", "Resume 3 records")
	b.run(`sessionStorage.setItem("run", location.href)`)

	b.open(server.URL + "/processes/fees/edit/yaml")
	b.fill("#source", strings.Replace(source, "record.amount", "(record.amount ?? 0)", 1))
	b.click("#publish")
	b.click("dialog button.primary")
	b.see("#published", "Version 2")
	b.run(`location.assign(sessionStorage.getItem("run"))`)

	b.click("#tick-all input")
	b.click("#tick-2 input")
	b.click("#tick-3 input")
	b.click("#ticked button")
	b.see("dialog", "on version 2 (this one used version 1) with the 1 record that you chose")
	b.click("dialog button.primary")
	b.see("#mends", "1 completed")

	b.click("#causes button")
	b.see("#mended", "Its outcome: Succeeded")
	b.click("#record-3 a")
	b.click("#continued [data-dialog]")
	b.see("dialog .trail", "Kept")
	b.see("dialog .trail", `"total": 0`)
}

func TestBrowserGivesAnApproval(t *testing.T) {
	server, b := setUp(t, nil)
	b.publishAndRun(server.URL, `name: refunds
source: {rows: [{id: 4711}]}
key: record.id
steps:
  - {id: ask, approval: {message: "Refund order {{ record.id }}?"}}
  - {id: pay, log: "{{ steps.ask.by }} said: {{ steps.ask.comment }}"}
`)
	b.see("#open-approvals", "1")
	b.click("#waits .button")
	b.see("#open", "Refund order 4711?")
	b.click("#open .primary")
	b.fill("dialog [name=comment]", "Checked with the customer")
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.see("#flash", "Approved")
	b.see("#past", "Approved by admin@example.com")
	b.await(`!document.querySelector("#open-approvals").checkVisibility()`)
	b.click("#past td a")
	b.see("#outcome", "Succeeded")
	b.see("#log", "admin@example.com said: Checked with the customer")

	b.do("narrowing the window", chromedp.EmulateViewport(390, 800))
	b.open(server.URL + "/spend")
	b.await(`document.querySelector(".sidebar [aria-current]").getBoundingClientRect().right <= 390 && document.documentElement.scrollWidth <= 390`)
}
