package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// choose sets a field that cannot be typed into as text, as picking a value would.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.see(selector, "")
	b.run(fmt.Sprintf(`const field = document.querySelector(%q); field.value = %q; field.dispatchEvent(new Event("input", {bubbles: true}))`, selector, value))
}

func TestBrowserBuildsAWeekdayAndAWorkdayScheduleAndFindsTheirCollision(t *testing.T) {
	server, b := setUp(t, nil)
	for _, process := range []string{"name: digest, title: Morning digest", "name: payroll, title: Payroll"} {
		b.open(server.URL + "/new-process/yaml")
		b.fill("textarea[name=source]", "{"+process+", steps: [{id: note, log: hello}]}")
		b.click("button[value=publish]")
		b.see("#flash", "Published")
	}

	// By keyboard, from Daily to Weekdays.
	b.open(server.URL + "/processes/digest/schedules")
	b.click("#schedules .primary")
	b.see("#times", "At 09:00 every day")
	b.see("#times", "Europe/Berlin time")
	b.run(`document.querySelector("[name=repeat]:checked").focus()`)
	b.press(kb.ArrowRight)
	b.see("#times", "At 09:00 on weekdays")
	b.await(`document.querySelectorAll("#times tbody tr").length === 10 && document.querySelector("[name=cron]").value === "0 9 * * 1-5"`)
	b.await(`document.querySelectorAll("[name=weekdays]:checked").length === 5`)
	b.fill("[name=timezone]", "Europe/Berlim")
	b.see("#times", `did you mean "Europe/Berlin"?`)
	b.fill("[name=timezone]", "Europe/Berlin")
	b.choose("[name=starts_at]", "2031-01-01T00:00")
	b.see("#times", "Wed 1 Jan 2031")
	b.press(kb.Enter)
	b.see("#flash", "Nothing runs now")

	// On a narrow screen, with a calendar from a file.
	b.do("narrowing the window", chromedp.EmulateViewport(390, 844))
	file := filepath.Join(t.TempDir(), "closed.csv")
	if err := os.WriteFile(file, []byte("Date;Name\n03.03.2031;Carnival\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	b.open(server.URL + "/new-calendar?base=de")
	b.fill("[name=name]", "plant")
	b.do("choosing a file", chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file}))
	b.await(fitsTheScreen)
	b.click("#calendar .primary")
	b.see("#flash", "Calendar saved")
	b.open(server.URL + "/new-schedule?process=payroll")
	b.click("[name=repeat][value=custom]")
	b.await(fitsTheScreen + ` && !document.querySelector("[name=time]").checkVisibility()`)
	b.click("[name=repeat][value=workday]")
	b.choose("[name=workday]", "3")
	b.choose("[name=calendar]", "plant")
	b.choose("[name=starts_at]", "2031-01-01T00:00")
	b.see("#times", "3rd working day")
	b.see("#times", "Thu 6 Mar 2031")
	b.click("#schedule .primary")
	b.see("#schedules", "3rd working day")
	b.await(fitsTheScreen)

	b.open(server.URL + "/upcoming?view=agenda&date=2031-03-05")
	b.see(`#day-2031-03-05 + ol`, "Morning digest")
	b.await(`!document.querySelector("#day-2031-03-05 + ol .clash")`)
	b.see(`#day-2031-03-06 + ol .name`, "Payroll")
	b.see(`#day-2031-03-06 + ol .clash`, "Morning digest")

	b.open(server.URL + "/schedules")
	b.run(`document.querySelector(".switch").focus()`)
	b.press(" ")
	b.await(`document.activeElement.matches(".switch[aria-checked=false]")`)
	b.see("#flash", "Switched off")
	b.click("tr + tr [name=schedule]")
	b.click("#ticked button")
	b.see("dialog", "Payroll")
	b.click("dialog .primary")
	b.see("#schedules tr + tr", "Succeeded")
	b.open(server.URL + "/history")
	b.await(`document.querySelectorAll("#history tbody tr").length === 1`)
}
