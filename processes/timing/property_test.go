package timing

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// model is a rule made up at random, with a plain test of its own for each field.
type model struct {
	spec                 Spec
	calendar             *Calendar
	minute, hour         func(int) bool
	day                  func(time.Time) bool
	firesTwiceIfRepeated bool
}

// someField makes up a field that often takes in near, a value where the clocks change.
func someField(random *rand.Rand, low, high, near int) (string, func(int) bool) {
	value := func() int {
		if random.IntN(2) == 0 {
			return min(max(near+random.IntN(3)-1, low), high)
		}
		return low + random.IntN(high-low+1)
	}
	a, b, step := value(), value(), 2+random.IntN(high/3)
	a, b = min(a, b), max(a, b)
	switch random.IntN(8) {
	case 0:
		return "*", func(int) bool { return true }
	case 1:
		return fmt.Sprintf("*/%d", step), func(n int) bool { return (n-low)%step == 0 }
	case 2:
		return fmt.Sprintf("%d-%d", a, b), func(n int) bool { return a <= n && n <= b }
	case 3:
		return fmt.Sprintf("%d-%d/%d,%d", a, b, step, near), func(n int) bool { return a <= n && n <= b && (n-a)%step == 0 || n == near }
	case 4, 5:
		return fmt.Sprintf("%d,%d,%d", b, a, near), func(n int) bool { return n == a || n == b || n == near }
	}
	return strconv.Itoa(a), func(n int) bool { return n == a }
}

// daysOfMonth lists the dates in day's month that pass a test.
func daysOfMonth(day time.Time, passes func(time.Time) bool) (dates []int) {
	for d := day.AddDate(0, 0, 1-day.Day()); d.Month() == day.Month(); d = d.AddDate(0, 0, 1) {
		if passes(d) {
			dates = append(dates, d.Day())
		}
	}
	return dates
}

func isWeekday(day time.Time) bool {
	return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday
}

func someDates(random *rand.Rand, near time.Time) (string, func(time.Time) bool) {
	switch back := random.IntN(8); random.IntN(6) {
	case 0:
		return fmt.Sprintf("L-%d", back), func(d time.Time) bool { return d.AddDate(0, 0, back+1).Day() == 1 && d.Day() > 1 }
	case 1:
		return fmt.Sprintf("%dW", near.Day()), func(d time.Time) bool {
			weekdays := daysOfMonth(d, isWeekday)
			nearest := slices.MinFunc(weekdays, func(a, b int) int { return max(a-near.Day(), near.Day()-a) - max(b-near.Day(), near.Day()-b) })
			return d.Day() == nearest && d.AddDate(0, 0, near.Day()-d.Day()).Month() == d.Month()
		}
	}
	text, has := someField(random, 1, 31, near.Day())
	return text, func(d time.Time) bool { return has(d.Day()) }
}

func someWeekdays(random *rand.Rand, near time.Time) (string, func(time.Time) bool) {
	weekday := near.Weekday()
	switch week := 1 + random.IntN(5); random.IntN(6) {
	case 0:
		return fmt.Sprintf("%d#%d", weekday, week), func(d time.Time) bool { return d.Weekday() == weekday && (d.Day()+6)/7 == week }
	case 1:
		return fmt.Sprintf("%.3sL", weekday), func(d time.Time) bool { return d.Weekday() == weekday && d.AddDate(0, 0, 7).Month() != d.Month() }
	}
	text, has := someField(random, 0, 6, int(weekday))
	return text, func(d time.Time) bool { return has(int(d.Weekday())) }
}

func someRule(random *rand.Rand, near time.Time, calendar *Calendar) (m model) {
	if random.IntN(8) == 0 {
		// The working day that near is, counted from either end, or all of them.
		dates := daysOfMonth(near, calendar.IsWorkingDay)
		i := max(slices.Index(dates, near.Day()), 0)
		day := min(max([]int{0, i + 1, i - len(dates)}[random.IntN(3)], -MaxWorkday), MaxWorkday)
		m.spec.Workday, m.calendar = &Workday{day, near.Format("15:04")}, calendar
		m.minute, m.hour = func(n int) bool { return n == near.Minute() }, func(n int) bool { return n == near.Hour() }
		m.day = func(d time.Time) bool {
			dates := daysOfMonth(d, calendar.IsWorkingDay)
			i := slices.Index(dates, d.Day())
			return i >= 0 && (day == 0 || day == i+1 || day == i-len(dates))
		}
		return m
	}
	var minutes, hours string
	minutes, m.minute = someField(random, 0, 59, near.Minute())
	hours, m.hour = someField(random, 0, 23, near.Hour())
	m.firesTwiceIfRepeated = strings.Trim(minutes+hours, "0123456789,") != ""
	m.spec.Cron, m.day = minutes+" "+hours+" * * *", func(time.Time) bool { return true }
	if random.IntN(2) == 0 {
		return m
	}
	dates, onDate := someDates(random, near)
	weekdays, onWeekday := someWeekdays(random, near)
	months, inMonth := someField(random, 1, 12, int(near.Month()))
	m.spec.Cron = strings.Join([]string{minutes, hours, dates, months, weekdays}, " ")
	if random.IntN(3) == 0 {
		m.calendar = calendar
	}
	m.day = func(d time.Time) bool {
		matches := onDate(d) || onWeekday(d)
		if dates[0] == '*' || weekdays[0] == '*' {
			matches = onDate(d) && onWeekday(d)
		}
		return matches && inMonth(int(d.Month())) && (m.calendar == nil || m.calendar.IsWorkingDay(d))
	}
	return m
}

// reading is what a zone's clocks show at a time, as if in UTC.
func reading(at time.Time, zone *time.Location) time.Time {
	_, offset := at.In(zone).Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}

// search watches the clocks minute by minute.
func (m model) search(zone *time.Location, after, until time.Time) (slots []time.Time) {
	days := map[time.Time]bool{}
	matches := func(clock time.Time) bool {
		if !m.minute(clock.Minute()) || !m.hour(clock.Hour()) {
			return false
		}
		if _, known := days[dateOf(clock)]; !known {
			days[dateOf(clock)] = m.day(dateOf(clock))
		}
		return days[dateOf(clock)]
	}
	latest := reading(after, zone)
	for at := after.Add(time.Minute); !at.After(until); at = at.Add(time.Minute) {
		clock := reading(at, zone)
		fires := m.firesTwiceIfRepeated && matches(clock)
		// Every reading that is new counts, also those that the clocks have jumped over.
		for latest.Before(clock) {
			latest = latest.Add(time.Minute)
			fires = fires || matches(latest)
		}
		if fires {
			slots = append(slots, at)
		}
	}
	return slots
}

// changesIn finds the clock changes of a year to the quarter of an hour, without asking the zone for them.
func changesIn(zone *time.Location, year int) (changes []time.Time) {
	moves := func(at time.Time, d time.Duration) bool { return reading(at.Add(d), zone).Sub(reading(at, zone)) != d }
	for day := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == year; day = nextDay(day, 1) {
		for at := day; moves(day, 24*time.Hour) && at.Before(nextDay(day, 1)); at = at.Add(15 * time.Minute) {
			if moves(at, 15*time.Minute) {
				changes = append(changes, at.Add(15*time.Minute))
			}
		}
	}
	return changes
}

func TestRulesAgreeWithAMinuteByMinuteSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 2027))
	// Sundays are working days here, since most clocks change on one.
	calendar := custom(t, Custom{Base: "us", Weekend: []time.Weekday{time.Wednesday, time.Thursday}})
	odd := map[string][]int{
		"Pacific/Apia": {2011}, "Pacific/Kwajalein": {1993}, "Pacific/Kiritimati": {1994}, "America/Sao_Paulo": {2018},
		"America/Caracas": {2007, 2016}, "Asia/Pyongyang": {2015, 2018}, "America/St_Johns": {2006}, "Antarctica/Casey": {2010},
		"America/Nuuk": {2023, 2024}, "America/Ciudad_Juarez": {2022}, "Australia/Lord_Howe": {2028, 2040}, "Antarctica/Troll": {2040},
	}
	nights, slots := 0, 0
	for name := range strings.FieldsSeq(zoneNames) {
		zone, err := LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, year := range append(odd[name], 2026+random.IntN(20)) {
			for _, change := range changesIn(zone, year) {
				nights++
				for range 4 + 30*len(odd[name]) {
					// A reading beside the change, or among those that it skips or repeats.
					near := reading(change.Add(-time.Minute), zone).Add(time.Duration(1+15*(random.IntN(7)-3)) * time.Minute)
					slots += compare(t, random, someRule(random, near, calendar), zone, change)
				}
			}
		}
	}
	if nights < 300 || slots < 10_000 {
		t.Errorf("only %d nights and %d slots were compared", nights, slots)
	}
}

func compare(t *testing.T, random *rand.Rand, m model, zone *time.Location, change time.Time) int {
	t.Helper()
	const around = 27 * time.Hour
	from, until := change.Add(-around), change.Add(around)
	want := m.search(zone, from, until)
	m.spec.Timezone = zone.String()
	r, err := NewRule(m.spec, m.calendar)
	if err != nil {
		if len(want) > 0 || !strings.Contains(err.Error(), "never fires") {
			t.Fatalf("%+v: %v, with %d slots", m.spec, err, len(want))
		}
		return 0
	}
	var got []time.Time
	for at := r.Next(from); !at.IsZero() && !at.After(until) && len(got) <= len(want); at = r.Next(at) {
		got = append(got, at)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%+v (%s) around %v:\n got %v\nwant %v", m.spec, r.Describe(), change, got, want)
	}
	// From and to any moment, not only a slot.
	moment := func() time.Time {
		offsets := []time.Duration{0, -time.Second, time.Duration(random.Int64N(int64(3*time.Hour))) - time.Hour, from.Sub(change), around}
		return change.Add(offsets[random.IntN(len(offsets))])
	}
	passed := func(at time.Time) int {
		n, _ := slices.BinarySearchFunc(want, at.Add(1), time.Time.Compare)
		return n
	}
	for range 12 {
		a, b := moment(), moment()
		if count := r.Count(a, b); count != max(passed(b)-passed(a), 0) {
			t.Fatalf("%+v from %v to %v: counted %d among %v", m.spec, a, b, count, want)
		}
		if n := passed(a); n < len(want) && !r.Next(a).Equal(want[n]) {
			t.Fatalf("%+v after %v: got %v, want %v", m.spec, a, r.Next(a), want[n])
		}
	}
	return len(want)
}

func TestDayFieldsAgreeWithADayByDaySearch(t *testing.T) {
	random, us := rand.New(rand.NewPCG(7, 2027)), country(t, "us")
	for range 200 {
		near := newYear.AddDate(0, 0, random.IntN(1500))
		m := someRule(random, near, us)
		r, err := NewRule(m.spec, m.calendar)
		for day := near; day.Before(near.AddDate(1, 0, 0)); day = nextDay(day, 1) {
			if fires := err == nil && r.Count(day.Add(-1), nextDay(day, 1).Add(-1)) > 0; fires != m.day(day) {
				t.Fatalf("%+v on %v: got %t, %v", m.spec, day, fires, err)
			}
		}
	}
}

func FuzzCron(f *testing.F) {
	for _, seed := range []string{"0 9 * * MON-FRI", "*/5 1-30/7,45 2 L-3,15W,LW jan/2 5#3,7L", "30 1,2 ? * SAT-SUN", "0 0 30 2 *", "@daily", "0 9 */2 * 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec := Spec{Cron: text, Timezone: "America/New_York"}
		picks, fits := PicksOf(text)
		r, err := NewRule(spec, nil)
		if err != nil {
			wantInvalid(t, text, err, "")
			return
		}
		first := r.Next(newYear)
		if !first.After(newYear) || r.Count(newYear, first) != 1 || r.Count(newYear, first.Add(-1)) != 0 {
			t.Errorf("the first slot is %v, which Count does not bear out", first)
		}
		if words := r.Describe(); !strings.HasPrefix(words, "At ") && !strings.HasPrefix(words, "Every ") || strings.Contains(words, "  ") {
			t.Errorf("described as %q", words)
		}
		if spec.Cron, _ = picks.Cron(); fits && rule(t, spec, nil).Canonical() != r.Canonical() {
			t.Errorf("the pickers make %q of it", spec.Cron)
		}
	})
}
