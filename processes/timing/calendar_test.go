package timing

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/rickar/cal/v2"
)

func country(t *testing.T, name string) *Calendar {
	t.Helper()
	c, err := Country(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func TestWeekdaysOffIn2027(t *testing.T) {
	for name, want := range map[string]string{
		"us":    "01-01 01-18 02-15 05-31 06-18 07-05 09-06 10-11 11-11 11-25 12-24 12-31",
		"UK":    "01-01 03-26 03-29 05-03 05-31 08-30 12-27 12-28",
		"nz":    "01-01 01-04 02-08 03-26 03-29 04-26 06-07 06-25 10-25 12-27 12-28",
		"de":    "01-01 03-26 03-29 05-06 05-17",
		"de_BY": "01-01 01-06 03-26 03-29 05-06 05-17 05-27 11-01",
	} {
		c := country(t, name)
		var off []string
		for day := newYear; day.Year() == 2027; day = day.AddDate(0, 0, 1) {
			if !cal.IsWeekend(day) && !c.IsWorkingDay(day) {
				off = append(off, day.Format("01-02"))
			}
		}
		if got := strings.Join(off, " "); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestADayIsTheDateInItsOwnZone(t *testing.T) {
	saturday := time.Date(2027, 1, 9, 1, 0, 0, 0, time.FixedZone("", 9*3600))
	if c := new(Calendar); c.IsWorkingDay(saturday) || !c.IsWorkingDay(saturday.UTC()) {
		t.Error("01:00 on Saturday in the east is not a working day there, but is still Friday in UTC")
	}
}

func TestCountingUndoesAdding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range Countries() {
		c := country(t, name)
		for _, year := range []int{0, 1900, 2100, 9999} {
			if _, err := c.AddWorkingDays(time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC), 5); err != nil {
				t.Errorf("%s in %d: %v", name, year, err)
			}
		}
		for range 20 {
			from, n := newYear.AddDate(0, 0, random.IntN(4000)-2000), random.IntN(600)-300
			to, err := c.AddWorkingDays(from, n)
			count, _ := c.WorkingDaysBetween(from, to)
			if err != nil || count != n || n != 0 && !c.IsWorkingDay(to) {
				t.Fatalf("%s: %v + %d = %v, %v, which counts as %d", name, from, n, to, err, count)
			}
		}
	}
}

func TestWalksAreBounded(t *testing.T) {
	closed := new(Calendar)
	for day := range 366 {
		closed.holidays = append(closed.holidays, &cal.Holiday{Month: time.January, Day: day + 1, Func: cal.CalcDayOfMonth})
	}
	_, never := closed.AddWorkingDays(newYear, 1)
	_, many := new(Calendar).AddWorkingDays(newYear, -1<<31)
	_, far := new(Calendar).WorkingDaysBetween(newYear, newYear.AddDate(5000, 0, 0))
	for _, err := range []error{never, many, far} {
		if !errors.Is(err, errTooFar) {
			t.Errorf("got %v, want %v", err, errTooFar)
		}
	}
}

func TestUnknownCalendarListsTheChoices(t *testing.T) {
	for name, want := range map[string]string{"germany": "from at, au, be,", "au": "from au-act, au-nsw,", "de-xx": "from de, de-bb,"} {
		if _, err := Country(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
