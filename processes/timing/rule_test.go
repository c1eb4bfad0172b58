package timing

import (
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/models/fault"
)

const minuteLayout = "2006-01-02T15:04"

func rule(t testing.TB, spec Spec, calendar *Calendar) *Rule {
	t.Helper()
	r, err := NewRule(spec, calendar)
	if err != nil {
		t.Fatalf("%+v: %v", spec, err)
	}
	return r
}

func utc(t testing.TB, text string) time.Time {
	t.Helper()
	at, err := time.Parse(minuteLayout[:len(text)], text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

// wantSlots checks the first slots after a time, all in UTC, and that Count agrees. A date alone is 09:00.
func wantSlots(t *testing.T, r *Rule, after, want string) {
	t.Helper()
	var got []string
	at := utc(t, after)
	for range strings.Fields(want) {
		at = r.Next(at)
		got = append(got, strings.TrimSuffix(at.Format(minuteLayout), "T09:00"))
	}
	if count := r.Count(utc(t, after), at); strings.Join(got, " ") != want || count != len(got) {
		t.Errorf("%s in %s after %s:\n got %s, counted as %d\nwant %s", r.Describe(), r.Zone(), after, strings.Join(got, " "), count, want)
	}
}

func wantInvalid(t *testing.T, input any, err error, want string) {
	t.Helper()
	if fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
		t.Errorf("%+v: got %v, want %q", input, err, want)
	}
}

func TestCronDays(t *testing.T) {
	for _, c := range []struct{ cron, after, want string }{
		{"0 0 15 * *", "2027-01-31T10:00", "2027-02-15T00:00"},
		{"0 9 * * *", "2027-01-01T09:00", "2027-01-02"},
		{"0 9 L * *", "2028-01-01", "2028-01-31 2028-02-29 2028-03-31 2028-04-30"},
		{"0 9 L-2 * ?", "2027-01-01", "2027-01-29 2027-02-26"},
		{"0 9 L-30 * *", "2027-01-01", "2027-01-01 2027-03-01"},
		{"0 9 31 * *", "2027-01-01", "2027-01-31 2027-03-31 2027-05-31"},
		{"0 9 LW * *", "2027-01-01", "2027-01-29 2027-02-26 2027-03-31"},
		{"0 9 1W * *", "2027-04-02", "2027-05-03 2027-06-01 2027-07-01 2027-08-02"},
		{"0 9 15W * *", "2027-05-01", "2027-05-14 2027-06-15"},
		{"0 9 31W * *", "2027-01-01", "2027-01-29 2027-03-31"},
		{"0 9 * * 1#5", "2027-01-01", "2027-03-29 2027-05-31"},
		{"0 9 ? * fri#1,FRIL", "2027-01-01", "2027-01-01 2027-01-29 2027-02-05"},
		{"0 9 * * 7", "2027-01-01", "2027-01-03 2027-01-10"},
		{"0 9 * * 7L", "2027-01-01", "2027-01-31 2027-02-28"},
		{"0 9 * * SAT-SUN", "2027-01-01", "2027-01-02 2027-01-03 2027-01-09"},
		{"0 9 1 jan/3 *", "2027-01-02", "2027-04-01 2027-07-01 2027-10-01 2028-01-01"},
		{"0 9 13 * FRI", "2027-01-02", "2027-01-08 2027-01-13 2027-01-15"},
		{"0 9 1-31/2 * MON", "2027-01-02", "2027-01-03 2027-01-04 2027-01-05"},
		{"0 9 */2 * MON", "2027-01-02", "2027-01-11 2027-01-25 2027-02-01"},
		{"0 9 29 2 *", "2096-01-01", "2096-02-29 2104-02-29"},
		{"0 9 * 2 MON#5", "2027-01-01", "2044-02-29 2072-02-29 2112-02-29"},
		{"@weekly", "2027-01-01", "2027-01-03T00:00"},
	} {
		wantSlots(t, rule(t, Spec{Cron: c.cron}, nil), c.after, c.want)
	}
}

func TestClockChangeNights(t *testing.T) {
	for _, c := range []struct{ zone, cron, after, want string }{
		{"America/New_York", "30 2 * * *", "2027-03-13T12:00", "2027-03-14T07:00 2027-03-15T06:30"},
		{"America/New_York", "0,30 2,3 * * *", "2027-03-13T12:00", "2027-03-14T07:00 2027-03-14T07:30 2027-03-15T06:00"},
		{"America/New_York", "30 * * * *", "2027-03-14T06:00", "2027-03-14T06:30 2027-03-14T07:00 2027-03-14T07:30"},
		{"America/New_York", "30 2 * * *", "2027-03-14T07:00", "2027-03-15T06:30"},
		{"America/New_York", "30 1 * * *", "2027-11-06T12:00", "2027-11-07T05:30 2027-11-08T06:30"},
		{"America/New_York", "30 1 * * *", "2027-11-07T06:10", "2027-11-08T06:30"},
		{"America/New_York", "30 * * * *", "2027-11-07T05:00", "2027-11-07T05:30 2027-11-07T06:30 2027-11-07T07:30"},
		{"America/New_York", "30 1,2 * * *", "2027-11-07T05:00", "2027-11-07T05:30 2027-11-07T07:30"},
		{"America/New_York", "30 1-2 * * *", "2027-11-07T05:00", "2027-11-07T05:30 2027-11-07T06:30 2027-11-07T07:30"},
		{"America/New_York", "*/60 30 1 * * *", "2027-11-07T05:00", "2027-11-07T05:30 2027-11-07T06:30"},
		{"Europe/Berlin", "30 2 * * *", "2027-10-30T12:00", "2027-10-31T00:30 2027-11-01T01:30"},
		// The clocks move by half an hour.
		{"Australia/Lord_Howe", "15 2 * * *", "2027-10-02", "2027-10-02T15:30 2027-10-03T15:15"},
		{"Australia/Lord_Howe", "45 1 * * *", "2027-04-03", "2027-04-03T14:45 2027-04-04T15:15"},
		{"Australia/Lord_Howe", "45 * * * *", "2027-04-03T14:00", "2027-04-03T14:45 2027-04-03T15:15 2027-04-03T16:15"},
		// Midnight is skipped, or comes twice.
		{"America/Sao_Paulo", "0 0 4 11 *", "2018-01-01", "2018-11-04T03:00"},
		{"America/Havana", "@daily", "2024-11-02T12:00", "2024-11-03T04:00 2024-11-04T05:00"},
		// Samoa had no 30 December 2011.
		{"Pacific/Apia", "0 9 * * *", "2011-12-29", "2011-12-29T19:00 2011-12-30T10:00 2011-12-30T19:00"},
		// The last day of a leap year, beyond any table of changes.
		{"Europe/Berlin", "0 10 * * *", "2040-12-30", "2040-12-30 2040-12-31 2041-01-01 2041-01-02 2041-01-03"},
	} {
		wantSlots(t, rule(t, Spec{Cron: c.cron, Timezone: c.zone}, nil), c.after, c.want)
	}
}

func TestWorkdays(t *testing.T) {
	us := country(t, "us")
	on := func(day int, c *Calendar) *Rule { return rule(t, Spec{Workday: &Workday{day, "09:00"}}, c) }
	wantSlots(t, on(1, us), "2026-12-15", "2027-01-04 2027-02-01")
	wantSlots(t, on(1, nil), "2026-12-15", "2027-01-01")
	wantSlots(t, on(-1, us), "2027-05-01", "2027-05-28 2027-06-30")
	wantSlots(t, on(-3, us), "2027-12-01", "2027-12-28")
	wantSlots(t, on(0, us), "2027-07-02", "2027-07-02 2027-07-06")
	wantSlots(t, on(0, nil), "2027-07-02", "2027-07-02 2027-07-05")
	// Months with too few working days are passed over.
	wantSlots(t, on(23, nil), "2027-01-01", "2027-03-31 2027-12-31")
	wantSlots(t, on(-23, nil), "2027-01-01", "2027-03-01 2027-12-01")

	wantSlots(t, rule(t, Spec{Cron: "0 9 1 * *"}, us), "2026-12-15", "2027-02-01 2027-03-01 2027-04-01 2027-06-01")
	// The working day is the one in the rule's zone.
	wantSlots(t, rule(t, Spec{Workday: &Workday{1, "7:30"}, Timezone: "Pacific/Auckland"}, country(t, "nz")), "2026-12-15", "2027-01-04T18:30")
}

func TestSlotsAreWholeSecondsStrictlyAfter(t *testing.T) {
	r := rule(t, Spec{Cron: "* * * * * *"}, nil)
	for _, after := range []time.Duration{0, 1, time.Second - 1} {
		if got := r.Next(newYear.Add(after)); got != newYear.Add(time.Second) {
			t.Errorf("after %v: got %v", after, got)
		}
	}
	for until, want := range map[time.Duration]int{-time.Hour: 0, 0: 0, time.Second - 1: 0, time.Second: 1} {
		if got := r.Count(newYear, newYear.Add(until)); got != want {
			t.Errorf("until %v: got %d, want %d", until, got, want)
		}
	}
}

func TestEverySecondIsCountedOverCenturies(t *testing.T) {
	from, to := utc(t, "1850-01-01"), utc(t, "2100-01-01")
	for _, zone := range []string{"UTC", "Europe/Berlin", "Pacific/Apia", "Pacific/Kwajalein", "America/Juneau"} {
		if got := rule(t, Spec{Cron: "* * * * * *", Timezone: zone}, nil).Count(from, to); int64(got) != to.Unix()-from.Unix() {
			t.Errorf("%s: got %d, want %d", zone, got, to.Unix()-from.Unix())
		}
	}
}

func TestTimeHasEnds(t *testing.T) {
	r := rule(t, Spec{Cron: "0 9 1 1 *"}, nil)
	far := time.Unix(1<<60, 0)
	if last, count := r.Next(utc(t, "9999-06-01")), r.Count(time.Time{}, far); !last.IsZero() || !r.Next(far).IsZero() || count != 9999 {
		t.Errorf("got %v after the last year, and %d slots in all", last, count)
	}
}

func TestBadRulesAreRefusedWithTheReason(t *testing.T) {
	for cron, want := range map[string]string{
		" ":                       "needs a cron rule or a workday rule",
		"0 9 * *":                 "this has 4",
		"0 0 9 * * ? 2027":        "this has 7",
		"0 0 30 2 *":              "never fires: there is no day 30 in February",
		"0 0 31 4,6 *":            "there is no day 31 in April or June",
		"0 0 L-30 2 *":            "never fires: no date matches",
		"0 0 */31 * 1#2":          "never fires: no date matches",
		"60 9 * * *":              `in the minute field, "60" is not a number from 0 to 59`,
		"0 24 * * *":              `in the hour field, "24"`,
		"0 +9 * * *":              `in the hour field, "+9"`,
		"0 9 0 * *":               "not a number from 1 to 31",
		"0 9 * 13 *":              "nor a name such as FEB",
		"0 9 * * 8":               "from 0 to 7",
		"0 9 * * MO":              "nor a name such as MON",
		"0 9 * * ? *":             `in the month field, "?"`,
		"*/0 * * * *":             "must be from 1 to 60",
		"*/90 * * * *":            "must be from 1 to 60",
		"0 22-2 * * *":            "write 0-2,22,23",
		"0 9 * * FRI-MON":         "write 0,1,5,6",
		"0 9- * * *":              "needs a start and an end",
		"0 9, 17 * * *":           "a comma too many, or a space",
		"0 9 * * 1#6":             "from 1 to 5 after the #",
		"0 9 * * L":               "L needs a weekday",
		"0 9 L-31 * *":            "30 days at most",
		"0 9 1-5W * *":            "before the W",
		"@reboot":                 "the words are @hourly",
		"@every 5m":               "give the process a period",
		"CRON_TZ=UTC 0 9 * * *":   "cannot hold a time zone",
		strings.Repeat("1,", 600): "at most 1,000 characters",
	} {
		_, err := NewRule(Spec{Cron: cron}, nil)
		wantInvalid(t, cron, err, want)
	}
	for workday, want := range map[Workday]string{
		{40, "09:00"}: "there is no working day 40", {-24, "09:00"}: "there is no working day -24",
		{1, ""}: "not a time of day", {1, "24:00"}: "not a time of day", {1, "9"}: "not a time of day", {1, "09:00:00.5"}: "not a time of day",
	} {
		_, err := NewRule(Spec{Workday: &workday}, nil)
		wantInvalid(t, workday, err, want)
	}
	_, err := NewRule(Spec{Cron: "@daily", Workday: &Workday{1, "09:00"}}, nil)
	wantInvalid(t, "both", err, "not both")
	// 19 June was a working day until 2020.
	for _, cron := range []string{"0 9 * * SUN", "0 9 25 12 *", "0 9 19 6 *", "0 9 * 11 THU#4"} {
		_, err := NewRule(Spec{Cron: cron}, country(t, "us"))
		wantInvalid(t, cron, err, "none of its days is a working day (United States)")
	}
}

func TestCanonicalTellsRulesApartButNotSpellings(t *testing.T) {
	in := func(zone, cron string) *Rule { return rule(t, Spec{Cron: cron, Timezone: zone}, nil) }
	berlin := func(cron string) *Rule { return in("Europe/Berlin", cron) }
	workday := func(day int, c *Calendar) *Rule { return rule(t, Spec{Workday: &Workday{day, "9:00"}}, c) }
	seen := map[string]int{}
	for i, same := range [][]*Rule{
		{berlin("0 9 * * MON-FRI"), berlin("0 0 09 ? * 1-5"), in("europe/berlin", " 0  9 * 1-12 5,4,3,2,monday ")},
		{in("", "0 9 * * 1-5"), in("Etc/UTC", "0 9 * * 1-5"), workday(0, nil), workday(0, new(Calendar))},
		{berlin("@daily"), berlin("0 0 1-31 * MON"), berlin("0 0 * * 1-7")},
		{berlin("@weekly"), berlin("0 0 * * 7"), berlin("0 0 * * 0#1,0#2,0#3,0#4,0L")},
		{berlin("0 0 L 1 *"), berlin("0 0 31 1,2 *")},
		{berlin("0 0 L 2 *")}, {berlin("0 0 29 2 *")}, {berlin("0 0 28 2 *")},
		{berlin("0 0 */2 * 1")}, {berlin("0 0 1-31/2 * 1")},
		{berlin("0 9-10 * * *"), berlin("0 9,10 * * *")},
		{berlin("0 1-2 * * *")}, {berlin("0 1,2 * * *")},
		{in("", "0 1-2 * * *"), in("UTC", "0 1,2 * * *")},
		{workday(1, nil), workday(1, country(t, "weekdays"))}, {workday(-1, nil)},
		{workday(1, country(t, "uk")), workday(1, country(t, "GB"))}, {workday(1, country(t, "us"))},
	} {
		key := same[0].Canonical()
		if other, ok := seen[key]; ok {
			t.Errorf("groups %d and %d are both %s", other, i, key)
		}
		seen[key] = i
		for j, r := range same {
			if r.Canonical() != key {
				t.Errorf("group %d: rule %d is %s, not %s", i, j, r.Canonical(), key)
			}
		}
	}
}
