package holidays

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/teambition/rrule-go"

	"github.com/baton/baton/processes/timing"
)

const (
	// repeatYears is for how long a repeating event is written out, unless it keeps to one date.
	repeatYears = 50
	// maxRepeats bounds the work on one file, past repeats included.
	maxRepeats = 200_000
	dayLayout  = "20060102"
)

var (
	wholeDays = regexp.MustCompile(`^\+?P(?:(\d{1,3})D|(\d{1,2})W|T24H)$`)

	errPartOfDay = errors.New("is not an all-day event; take it out, or make it one")
	errRepeats   = errors.New("repeats in a way that cannot be read; list its dates instead")
)

// events gathers the days of an iCalendar file.
type events struct {
	days     list
	thisYear int
	// replaced holds, by UID, the repeats that another event stands in for.
	replaced map[string][]string
	repeats  int
}

func readEvents(ctx context.Context, text string, thisYear int) (Dates, error) {
	if !strings.HasSuffix(text, "END:VCALENDAR") {
		return nil, errors.New("it has been cut short: its last line is not END:VCALENDAR")
	}
	calendar, err := ics.ParseCalendarWithOptions(strings.NewReader(text), ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
	if err != nil {
		return nil, fmt.Errorf("it is a damaged iCalendar file: %.200s", err.Error())
	}
	all := events{days: list{}, thisYear: thisYear, replaced: map[string][]string{}}
	for _, event := range calendar.Events() {
		all.replaced[event.Id()] = append(all.replaced[event.Id()], values(event, ics.ComponentPropertyRecurrenceId)...)
	}
	for _, event := range calendar.Events() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := all.add(event); err != nil {
			return nil, fmt.Errorf("the event %s of %s %w", quote(value(event, ics.ComponentPropertySummary)), quote(value(event, ics.ComponentPropertyDtStart)), err)
		}
	}
	return all.days.dates(), nil
}

func value(event *ics.VEvent, name ics.ComponentProperty) string {
	if property := event.GetProperty(name); property != nil {
		return strings.TrimSpace(property.Value)
	}
	return ""
}

func values(event *ics.VEvent, name ics.ComponentProperty) (all []string) {
	for _, property := range event.GetProperties(name) {
		all = append(all, strings.Split(property.Value, ",")...)
	}
	return all
}

// midnight reads a date, or the start of one as some programs write all-day events.
func midnight(text string) (time.Time, error) {
	date, clock, _ := strings.Cut(strings.TrimSpace(text), "T")
	day, err := time.Parse(dayLayout, date)
	switch {
	case err != nil:
		return day, fmt.Errorf("has %s, which is not a date", quote(text))
	case strings.Trim(clock, "0Z") != "":
		return day, errPartOfDay
	}
	return day, nil
}

func (all *events) add(event *ics.VEvent) error {
	if strings.EqualFold(value(event, ics.ComponentPropertyStatus), "CANCELLED") {
		return nil
	}
	start, err := midnight(value(event, ics.ComponentPropertyDtStart))
	if err != nil {
		return err
	}
	length, err := lengthOf(event, start)
	if err != nil {
		return err
	}
	starts, layout, err := all.startsOf(event, start, length)
	for i := 0; i < len(starts) && err == nil; i++ {
		err = all.days.add(starts[i], starts[i].AddDate(0, 0, length-1), layout, value(event, ics.ComponentPropertySummary))
	}
	return err
}

// lengthOf counts an event's days. Its end is the day after the last, though some programs give the start again.
func lengthOf(event *ics.VEvent, start time.Time) (int, error) {
	if text := value(event, ics.ComponentPropertyDtEnd); text != "" {
		date, clock, _ := strings.Cut(text, "T")
		if strings.HasPrefix(clock, "2359") {
			text = date
		}
		end, err := midnight(text)
		days := int(end.Sub(start).Hours() / 24)
		if days == 0 || strings.HasPrefix(clock, "2359") {
			days++
		}
		return days, err
	}
	text := value(event, ics.ComponentPropertyDuration)
	if text == "" {
		return 1, nil
	}
	parts := wholeDays.FindStringSubmatch(text)
	if parts == nil {
		return 0, errPartOfDay
	}
	days, _ := strconv.Atoi(parts[1])
	weeks, _ := strconv.Atoi(parts[2])
	return max(days+7*weeks, 1), nil
}

// startsOf lists the days on which an event starts, and says how they are to be written.
func (all *events) startsOf(event *ics.VEvent, start time.Time, length int) (starts []time.Time, layout string, err error) {
	extra, left := values(event, ics.ComponentPropertyRdate), values(event, ics.ComponentPropertyExdate)
	if value(event, ics.ComponentPropertyRecurrenceId) == "" {
		left = append(left, all.replaced[event.Id()]...)
	}
	starts = []time.Time{start}
	if text := value(event, ics.ComponentPropertyRrule); text != "" {
		rule, err := rrule.StrToROption(strings.TrimSuffix(text, ";"))
		if err != nil || rule.Freq > rrule.DAILY || rule.Interval > 100 || len(rule.Byhour)+len(rule.Byminute)+len(rule.Bysecond) > 0 {
			return nil, "", errRepeats
		}
		if starts, err = all.repeat(*rule, start); err != nil {
			return nil, "", err
		}
		endless := rule.Count == 0 && rule.Until.IsZero()
		if endless && len(extra)+len(left) == 0 && keepsItsDates(starts, length) {
			return starts[:1], timing.YearlyLayout, nil
		}
	}
	for _, text := range extra {
		day, err := midnight(text)
		if err != nil {
			return nil, "", err
		}
		starts = append(starts, day)
	}
	without := map[string]bool{}
	for _, text := range left {
		date, _, _ := strings.Cut(strings.TrimSpace(text), "T")
		without[date] = true
	}
	return slices.DeleteFunc(starts, func(day time.Time) bool { return without[day.Format(dayLayout)] }), time.DateOnly, nil
}

// repeat lists the starts of a repeating event from this year on.
func (all *events) repeat(option rrule.ROption, start time.Time) (starts []time.Time, err error) {
	defer func() {
		// The library runs off its tables on rules such as the 50th Monday of December.
		if recover() != nil {
			err = errRepeats
		}
	}()
	option.Dtstart = start
	rule, err := rrule.NewRRule(option)
	if err != nil {
		return nil, errRepeats
	}
	next := rule.Iterator()
	day, ok := next()
	if !ok {
		return nil, errRepeats
	}
	for ; ok && day.Year() < all.thisYear+repeatYears; day, ok = next() {
		if all.repeats++; all.repeats > maxRepeats {
			return nil, fmt.Errorf("goes past the limit: %w", errTooMany)
		}
		if day.Year() >= all.thisYear {
			starts = append(starts, day)
		}
	}
	return starts, nil
}

// keepsItsDates reports whether an event starts and ends on the same dates every year.
func keepsItsDates(starts []time.Time, length int) bool {
	dates := func(start time.Time) string {
		return start.Format(timing.YearlyLayout) + start.AddDate(0, 0, length-1).Format(timing.YearlyLayout)
	}
	return len(starts) == repeatYears && !slices.ContainsFunc(starts, func(start time.Time) bool { return dates(start) != dates(starts[0]) })
}
