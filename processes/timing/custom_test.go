package timing

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var wholeWeek = []time.Weekday{0, 1, 2, 3, 4, 5, 6}

func custom(t *testing.T, days Custom) *Calendar {
	t.Helper()
	c, err := NewCalendar("Office", days)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCustomCalendars(t *testing.T) {
	for _, c := range []struct {
		days        Custom
		after, want string
	}{
		{Custom{}, "2027-12-24", "2027-12-24 2027-12-27"},
		{Custom{Weekend: []time.Weekday{}}, "2027-12-24", "2027-12-24 2027-12-25"},
		{Custom{Weekend: []time.Weekday{time.Friday, time.Saturday}}, "2027-12-24", "2027-12-26"},
		{Custom{Base: "UK", Holidays: []string{"12-24", " 2027-12-29"}}, "2027-12-24", "2027-12-30"},
		{Custom{Base: "gb", WorkingDays: []string{"2027-12-25", "12-28"}}, "2027-12-24", "2027-12-24 2027-12-25 2027-12-28"},
		{Custom{Holidays: []string{"12-24"}, WorkingDays: []string{"2027-12-24"}}, "2027-12-24", "2027-12-24"},
		{Custom{Weekend: wholeWeek, WorkingDays: []string{"02-29"}, Holidays: []string{"2032-02-29"}}, "2027-01-01", "2028-02-29 2036-02-29"},
	} {
		wantSlots(t, rule(t, Spec{Workday: &Workday{0, "09:00"}}, custom(t, c.days)), c.after, c.want)
	}
}

func TestARuleEndsWithItsCalendarsLastWorkingDay(t *testing.T) {
	paydays := custom(t, Custom{Weekend: wholeWeek, WorkingDays: []string{"2027-01-25"}})
	r := rule(t, Spec{Workday: &Workday{-1, "09:00"}, Timezone: "Europe/London"}, paydays)
	if first := r.Next(newYear); first != utc(t, "2027-01-25T09:00") || !r.Next(first).IsZero() {
		t.Errorf("got %v, then %v", first, r.Next(first))
	}
	_, err := NewRule(Spec{Workday: &Workday{-2, "09:00"}}, paydays)
	wantInvalid(t, -2, err, "never fires: no month has 2 working days (Office)")
}

func TestBadCalendarsAreRefusedWithTheReason(t *testing.T) {
	var everyDate []string
	for day := utc(t, "2028-01-01"); day.Year() == 2028; day = nextDay(day, 1) {
		everyDate = append(everyDate, day.Format(YearlyLayout))
	}
	for want, days := range map[string]Custom{
		"has no working days":              {Weekend: wholeWeek},
		`"Office" has no working days`:     {Holidays: everyDate},
		"no holiday calendar":              {Base: "mars"},
		"7 is no weekday":                  {Weekend: []time.Weekday{7}},
		`"2027-02-29" is not a date`:       {Holidays: []string{"2027-02-29"}},
		`"24-12" is not a date`:            {WorkingDays: []string{"24-12"}},
		"outside the years":                {Holidays: []string{"0227-12-24"}},
		"both a holiday and a working day": {Holidays: []string{"12-24"}, WorkingDays: []string{"12-24"}},
		"at most 10,000":                   {Holidays: slices.Repeat([]string{"12-24"}, MaxDates+1)},
	} {
		_, err := NewCalendar("Office", days)
		wantInvalid(t, want, err, want)
	}
	for name, want := range map[string]string{" ": "needs a name", "a\nb": "needs a name", strings.Repeat("ü", 101): "needs a name", "DE_by": "built-in calendar (Germany, Bavaria)"} {
		_, err := NewCalendar(name, Custom{})
		wantInvalid(t, name, err, want)
	}
}

func TestEveryBuiltInCalendarHasItsOwnTitle(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range Countries() {
		c := country(t, name)
		if c.Name() != name || titles[name] == "" || strings.HasPrefix(c.Title(), ",") || seen[c.Title()] {
			t.Errorf("%s is named %q, with the title %q", name, c.Name(), c.Title())
		}
		seen[c.Title()] = true
	}
}
