package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/models/status"
)

// startCalendar has only the visits named, each that many hours after Monday 10:00 in London.
func startCalendar(t *testing.T, hours map[string]int) *recipe {
	r := startRecipe(t, "appointment-reminders")
	for id := range r.Appointments.All() {
		r.Appointments.Delete(id)
	}
	for id, n := range hours {
		r.Appointments.Put(id, backoffice.Appointment{
			ID: id, Title: "Survey", Company: "Fenside Pallets", Email: id + "@example.com", Status: "booked",
			StartsAt: r.now().Truncate(time.Hour).Add(time.Duration(n) * time.Hour).In(time.FixedZone("", -5*3600)),
		})
	}
	return r
}

func (r *recipe) move(id string, hours int) {
	r.Appointments.Edit(id, func(a *backoffice.Appointment) { a.Move(time.Duration(hours) * time.Hour) })
}

func (r *recipe) mark(id, status string) {
	r.Appointments.Edit(id, func(a *backoffice.Appointment) { a.Status = status })
}

// reminds checks that a run succeeds and sends just these reminders.
func (r *recipe) reminds(want ...string) {
	r.t.Helper()
	r.run(status.RunSucceeded)
	r.mailed(want...)
}

func reminder(id, when string) string { return id + "@example.com: Reminder: Survey, " + when }

func TestEachAppointmentOfTheComingDayGetsOneReminder(t *testing.T) {
	hours, want := map[string]int{"past": -1, "depot": 30}, []string{}
	for n := 1; n <= 13; n++ { // more than a page
		id := fmt.Sprint("site", n)
		hours[id], want = n, append(want, reminder(id, fmt.Sprintf("Mon 1 Jul at %d:00", 10+n)))
	}
	r := startCalendar(t, hours)
	r.reminds(want...)
	r.Appointments.Edit("site1", func(a *backoffice.Appointment) { a.Title = "Survey and quote" })
	r.reminds()

	r.travel(20 * time.Hour) // no run was made when it came into the window
	r.run(status.RunSucceeded)
	if text := r.mailed(reminder("depot", "Tue 2 Jul at 16:00"))[0].Text; !strings.Contains(text, "Fenside Pallets on Tuesday 2 July at 16:00 BST") {
		t.Errorf("the reminder reads %q", text)
	}
}

func TestRemindersFollowMovesAndCancellations(t *testing.T) {
	r := startCalendar(t, map[string]int{"office": 2, "shop": 3, "depot": 30, "yard": 31, "works": 32})
	r.reminds(reminder("office", "Mon 1 Jul at 12:00"), reminder("shop", "Mon 1 Jul at 13:00"))

	r.move("office", 2)
	r.move("shop", 30)
	r.move("depot", -24)
	r.move("works", 48)
	r.mark("yard", "cancelled")
	r.reminds(reminder("office", "Mon 1 Jul at 14:00"), reminder("depot", "Mon 1 Jul at 16:00"))

	r.move("office", -2)
	r.reminds(reminder("office", "Mon 1 Jul at 12:00"))

	r.travel(12 * time.Hour)
	r.reminds(reminder("shop", "Tue 2 Jul at 19:00"))
}

func TestAnAppointmentThatChangesAfterTheFetchGetsNoStaleReminder(t *testing.T) {
	r := startCalendar(t, map[string]int{"office": 2, "shop": 3, "depot": 4})
	r.trap("GET /calendar/appointments/office", func() int { r.move("office", 5); return 0 })
	r.trap("GET /calendar/appointments/shop", func() int { r.mark("shop", "cancelled"); return 0 })
	r.trap("GET /calendar/appointments/depot", func() int { r.Appointments.Delete("depot"); return 0 })
	r.reminds()

	r.mark("shop", "booked")
	r.reminds(reminder("office", "Mon 1 Jul at 17:00"), reminder("shop", "Mon 1 Jul at 13:00"))
}

func TestResumeSendsNoStaleReminderAndLosesNone(t *testing.T) {
	r := startCalendar(t, map[string]int{"office": 2, "shop": 3})
	r.Mail.Stop()
	failed := r.run(status.RunFailed)

	r.check(r.Mail.Restart())
	r.mark("shop", "cancelled")
	r.travel(10 * time.Minute)
	r.resume(failed, status.RunSucceeded)
	r.mailed()
	r.reminds(reminder("office", "Mon 1 Jul at 12:00"))
}

func TestAReminderThatFailedIsSentLaterUnlessItIsCancelled(t *testing.T) {
	r := startCalendar(t, map[string]int{"office": 2, "shop": 3})
	r.Mail.Stop()
	r.run(status.RunFailed)

	r.check(r.Mail.Restart())
	r.trap("GET /calendar/appointments/shop", func() int { r.mark("shop", "cancelled"); return 0 })
	r.reminds(reminder("office", "Mon 1 Jul at 12:00"))
}
