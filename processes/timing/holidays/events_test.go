package holidays

import (
	"strings"
	"testing"
)

// calendarOf makes an iCalendar file of events, each given as its lines with spaces between them.
func calendarOf(events ...string) string {
	text := "BEGIN:VCALENDAR VERSION:2.0 "
	for _, event := range events {
		text += "BEGIN:VEVENT UID:a SUMMARY:Closed " + event + " END:VEVENT "
	}
	return strings.ReplaceAll(text+"END:VCALENDAR ", " ", "\r\n")
}

func TestAllDayEvents(t *testing.T) {
	const eve = "DTSTART;VALUE=DATE:20271224 "
	for file, want := range map[string]string{
		calendarOf(eve): "2027-12-24",
		calendarOf(eve + "DTEND;VALUE=DATE:20271225"):                                                     "2027-12-24",
		calendarOf(eve + "DTEND;VALUE=DATE:20271224"):                                                     "2027-12-24",
		calendarOf(eve + "DTEND;VALUE=DATE:20271226"):                                                     "2027-12-24 2027-12-25",
		calendarOf(eve + "DURATION:P2D"):                                                                  "2027-12-24 2027-12-25",
		calendarOf("DTSTART;TZID=Tokyo:20271224T000000 DTEND;TZID=Tokyo:20271225T235959"):                 "2027-12-24 2027-12-25",
		calendarOf(eve, "DTSTART:20271231 STATUS:CANCELLED"):                                              "2027-12-24",
		calendarOf(eve + "RDATE;VALUE=DATE:20281222,20291221"):                                            "2027-12-24 2028-12-22 2029-12-21",
		calendarOf("DTSTART:19701225 DTEND:19701227 RRULE:FREQ=YEARLY"):                                   "12-25 12-26",
		calendarOf(eve + "RRULE:FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=24"):                                    "12-24",
		calendarOf(eve + "RRULE:FREQ=YEARLY;COUNT=3 EXDATE;VALUE=DATE:20281224"):                          "2027-12-24 2029-12-24",
		calendarOf("DTSTART:20251127 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;UNTIL=20290101"):              "2027-11-25 2028-11-23",
		calendarOf(eve+"RRULE:FREQ=YEARLY;COUNT=2", "RECURRENCE-ID:20281224 DTSTART:20281222"):            "2027-12-24 2028-12-22",
		"\ufeff\n" + strings.ReplaceAll(calendarOf(eve+"BEGIN:VALARM TRIGGER:-P1D END:VALARM"), "\r", ""): "2027-12-24",
	} {
		got, err := ReadFile(t.Context(), "holidays.ics", strings.NewReader(file), today)
		wantDays(t, file, got, err, want)
	}
}

func TestAMovingHolidayIsWrittenOutForFiftyYears(t *testing.T) {
	file := strings.Replace(calendarOf("DTSTART:19710531 RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO"), "Closed", "Memorial\r\n  Day\\, US", 1)
	got, err := ReadFile(t.Context(), "download", strings.NewReader(file), today)
	if err != nil || len(got) != 50 || got[0] != (Date{"2027-05-31", "Memorial Day, US"}) || got[49].Day != "2076-05-25" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEventsThatAreNoDaysOffAreRefused(t *testing.T) {
	const eve = "DTSTART:20271224 "
	for file, want := range map[string]string{
		calendarOf():                                                  "there are no dates in it",
		calendarOf(eve)[:60]:                                          "cut short",
		calendarOf(eve + "nonsense"):                                  "damaged",
		calendarOf("DTSTART:20271223T230000Z"):                        `the event "Closed" of "20271223T230000Z" is not an all-day event`,
		calendarOf(eve + "DURATION:PT4H"):                             "not an all-day event",
		calendarOf("DTSTART:20270230"):                                "not a date",
		calendarOf(eve + "DTEND:20271220"):                            "ends before it starts",
		calendarOf(eve + "RRULE:FREQ=SECONDLY"):                       "repeats in a way",
		calendarOf(eve + "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"): "repeats in a way",
		calendarOf(eve + "RRULE:FREQ=YEARLY;BYMONTH=12;BYDAY=50MO"):   "repeats in a way",
		calendarOf(eve + "RRULE:FREQ=DAILY"):                          "at most 10,000 dates",
	} {
		_, err := ReadFile(t.Context(), "holidays.ics", strings.NewReader(file), today)
		wantInvalid(t, file, err, want)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(calendarOf("DTSTART:20251127 DURATION:P2D RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH EXDATE:20271125", "RECURRENCE-ID:20281123 DTSTART:20281124 DTEND:20281125"))
	f.Fuzz(func(t *testing.T, file string) {
		if dates, err := ReadFile(t.Context(), "holidays.ics", strings.NewReader(file), today); err != nil {
			wantInvalid(t, file, err, "holidays.ics: ")
		} else if len(dates) == 0 {
			t.Error("no dates, and no reason")
		}
	})
}
