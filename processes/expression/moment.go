package expression

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Zone names must work on a host without a zone database.

	"github.com/shopspring/decimal"
)

// form is how much a moment says.
type form int

const (
	dateOnly form = iota // 2027-01-31
	zoneless             // 2027-01-31T09:00:00, as a spreadsheet has it
	instant
)

// moment is a date or a time. Unless it is an instant, its clock reading is held as if in UTC.
type moment struct {
	time.Time
	form form
}

const (
	zonelessLayout = "2006-01-02T15:04:05.999999999"
	wantedZone     = "a time zone such as Europe/Berlin"
)

var (
	layouts = [][]string{
		dateOnly: {time.DateOnly},
		zoneless: {"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"},
		instant: {
			time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700",
			"2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05Z07", time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT",
		},
	}

	errNoZone = errors.New(`has no time zone: end it with Z or an offset such as +01:00, or name one with date(text, "", "Europe/Berlin")`)
	errYears  = errors.New("the result is outside the years 0 to 9999")

	aMoment = param(asMoment)
	aZone   = named(wantedZone, loadZone)
)

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || strings.EqualFold(name, "Local") || name == "localtime" {
		return nil, needs(wantedZone, name)
	}
	return zone, nil
}

// readMoment reads the usual forms of a date or time.
func readMoment(text string) (moment, bool) {
	text = strings.TrimSpace(text)
	forms := []form{instant, zoneless}
	if len(text) == len(time.DateOnly) {
		forms = []form{dateOnly}
	}
	for _, f := range forms {
		for _, layout := range layouts[f] {
			// time.Parse would take an offset for the host's zone, with its clock changes.
			if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
				return moment{t, f}, true
			}
		}
	}
	return moment{}, false
}

func asMoment(v any) (moment, error) {
	switch v := v.(type) {
	case time.Time:
		return moment{v, instant}, nil
	case string:
		if m, ok := readMoment(v); ok {
			return m, nil
		}
		return moment{}, fmt.Errorf(`%q is not a date or time such as 2027-01-31 or 2027-01-31T09:00:00Z; parseDate(text, "DD/MM/YYYY") reads other forms`, Excerpt(v, 40))
	case decimal.Decimal:
		return moment{}, fmt.Errorf("%w; fromUnix() reads Unix time", needs("a date or time", v))
	default:
		return moment{}, needs("a date or time", v)
	}
}

// asTime reads an instant. A date starts at midnight UTC, and a time of day must carry its offset.
func asTime(v any) (time.Time, error) {
	m, err := asMoment(v)
	if err != nil {
		return time.Time{}, err
	}
	return m.instant()
}

func (m moment) instant() (time.Time, error) {
	if m.form == zoneless {
		return time.Time{}, fmt.Errorf("%q %w", m.Format(zonelessLayout), errNoZone)
	}
	return m.Time, nil
}

// at is m as an instant in zone, where a date starts at midnight. A nil zone changes nothing.
func (m moment) at(zone *time.Location) moment {
	switch {
	case zone == nil:
		return m
	case m.form == instant:
		return moment{m.In(zone), instant}
	default:
		return moment{whenClocksShow(m.Time, zone), instant}
	}
}

// seenFrom is at, except that a date is the same date everywhere.
func (m moment) seenFrom(zone *time.Location) moment {
	if m.form == dateOnly {
		return m
	}
	return m.at(zone)
}

// clock is what m's calendar and clock show, as if in UTC, where every day has 24 hours.
func (m moment) clock() time.Time {
	_, offset := m.Zone()
	return m.UTC().Add(time.Duration(offset) * time.Second)
}

func (m moment) midnight() time.Time { return m.clock().Truncate(day) }

// showing is m moved to another reading of its clock.
func (m moment) showing(clock time.Time) moment {
	if !clock.Equal(m.clock()) {
		m.Time = whenClocksShow(clock, m.Location())
	}
	return m
}

// whenClocksShow takes the first of a time that comes twice, and moves one that is skipped
// forward by the length of the jump. time.Date goes either way, even to the day before.
func whenClocksShow(clock time.Time, zone *time.Location) time.Time {
	byOffsetAt := func(near time.Time) moment {
		_, offset := near.In(zone).Zone()
		return moment{clock.Add(-time.Duration(offset) * time.Second).In(zone), instant}
	}
	before, after := byOffsetAt(clock.Add(-day)), byOffsetAt(clock.Add(day))
	if !before.clock().Equal(clock) && after.clock().Equal(clock) {
		return after.Time
	}
	return before.Time
}

// value is m as an expression holds it: text, unless it is an instant.
func (m moment) value() (any, error) {
	if year := m.UTC().Year(); year < 0 || year > 9999 {
		return nil, errYears
	}
	switch m.form {
	case dateOnly:
		return m.Format(time.DateOnly), nil
	case zoneless:
		return m.Format(zonelessLayout), nil
	default:
		return m.Time, nil
	}
}
