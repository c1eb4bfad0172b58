package timing

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/models/fault"
)

const (
	// MaxWorkday is the most days from Monday to Friday that a month has.
	MaxWorkday = 23

	// horizon is how far ahead a slot is looked for. The rarest cron rules wait 40 years.
	horizon = maxDays * secondsPerDay

	// Slots lie in the years 1 to 9999, which RFC 3339 can write.
	startOfTime = -62135596800
	endOfTime   = 253402300800

	// epoch, the start of 2026, is from when a rule or calendar has to have days. It is not
	// the present, so that what was once accepted still is when it is read from the store.
	epoch = 1767225600
)

// nightHours are the only ones that any zone repeats when its clocks go back.
var nightHours = span(21, 23) | span(0, 3)

// Workday is a time of day on one working day of each month, or on all of them.
type Workday struct {
	// Day counts from 1, or back from -1 for the last. It is 0 for every working day.
	Day int
	// Time is written 09:00.
	Time string
}

// Spec is a rule as a user gives it: either Cron or Workday.
type Spec struct {
	Cron    string
	Workday *Workday
	// Timezone is an IANA name. Empty is UTC.
	Timezone string
}

// Rule says when a schedule fires; each such instant is a slot. It is safe for concurrent use.
type Rule struct {
	cron
	// calendar, unless it is nil, keeps only working days, and workday, unless it is 0, one of them a month.
	calendar *Calendar
	workday  int
	zone     *time.Location
}

// NewRule checks a rule. Without a calendar, a cron rule skips no day, and working days are Monday to Friday.
func NewRule(spec Spec, calendar *Calendar) (*Rule, error) {
	zone, err := LoadZone(spec.Timezone)
	if err != nil {
		return nil, err
	}
	r := &Rule{calendar: calendar, zone: zone}
	switch hasCron := strings.TrimSpace(spec.Cron) != ""; {
	case hasCron && spec.Workday != nil:
		err = errors.New("a schedule takes a cron rule or a workday rule, not both")
	case hasCron:
		r.cron, err = parseCron(spec.Cron)
	case spec.Workday != nil:
		err = r.setWorkday(*spec.Workday)
	default:
		err = errors.New("a schedule needs a cron rule or a workday rule")
	}
	if err == nil && !r.fires() {
		err = fmt.Errorf("this rule never fires: %s", r.whyNever())
	}
	if err != nil {
		return nil, fault.Errorf(fault.Invalid, "%w", err)
	}
	return r, nil
}

func (r *Rule) setWorkday(w Workday) error {
	if w.Day < -MaxWorkday || w.Day > MaxWorkday {
		return fmt.Errorf("there is no working day %d; count from 1 to %d, or from -1 for the last back to -%[2]d", w.Day, MaxWorkday)
	}
	at, err := timeOfDay(w.Time)
	if err != nil {
		return err
	}
	r.cron = cron{setOf(at.Second()), setOf(at.Minute()), setOf(at.Hour()), monthField.all(), everyDay, true}
	if r.workday = w.Day; r.calendar == nil {
		r.days.weekdays = mondayToFriday
	}
	return nil
}

func timeOfDay(text string) (time.Time, error) {
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if at, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && at.Nanosecond() == 0 {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time of day; give one from 00:00 to 23:59, such as 09:00", text)
}

func (r *Rule) fires() bool {
	_, ok := r.first(epoch, epoch+horizon)
	return ok
}

func (r *Rule) whyNever() string {
	switch {
	case r.workday != 0:
		return fmt.Sprintf("no month has %d working days%s", max(r.workday, -r.workday), r.calendarWords())
	case (&Rule{cron: r.cron}).fires():
		return "none of its days is a working day" + r.calendarWords()
	case r.days.anyWeekday() && r.days.dates != 0:
		return fmt.Sprintf("there is no day %d in %s", r.days.dates.lowest(), inWords(each(r.months, monthName), "or"))
	}
	return "no date matches its day of the month, month and weekday together"
}

// Zone is the zone whose clocks the rule follows.
func (r *Rule) Zone() *time.Location { return r.zone }

// Next returns, in UTC, the first slot strictly after a time. It is zero when there is none within 100 years.
func (r *Rule) Next(after time.Time) time.Time {
	from := secondAfter(after)
	for s := range stretches(r.zone, from, min(from+horizon, endOfTime), r.fixed) {
		if reading, ok := r.first(s.from, s.to); ok {
			return time.Unix(s.instant(reading), 0).UTC()
		}
	}
	return time.Time{}
}

// Count returns how many slots are later than after and no later than until. It takes time by the month, not by the slot.
func (r *Rule) Count(after, until time.Time) (count int) {
	for s := range stretches(r.zone, secondAfter(after), secondAfter(until), r.fixed) {
		if n := r.count(s.from, s.to); s.jump {
			count += min(n, 1)
		} else {
			count += n
		}
	}
	return count
}

func secondAfter(t time.Time) int64 { return min(max(t.Unix(), startOfTime), endOfTime-1) + 1 }

// first finds the earliest matching clock reading from one up to another.
func (r *Rule) first(from, to wall) (wall, bool) {
	for m := range monthsOver(from, to) {
		g := r.on(r.datesIn(m))
		if n := g.before(int(max(from-m.start, 0))); n < g.size() {
			reading := m.start + wall(g.slot(n))
			return reading, reading < to
		}
	}
	return 0, false
}

func (r *Rule) count(from, to wall) (count int) {
	for m := range monthsOver(from, to) {
		g := r.on(r.datesIn(m))
		count += g.before(int(min(to, m.end())-m.start)) - g.before(int(max(from-m.start, 0)))
	}
	return count
}

func (r *Rule) datesIn(m month) set {
	if !r.months.has(m.number) {
		return 0
	}
	dates := r.days.in(m)
	if r.calendar != nil && dates != 0 {
		dates &= r.calendar.year(m.year)[m.number]
	}
	if r.workday != 0 {
		return pick(dates, r.workday)
	}
	return dates
}

// Canonical is the same for two spellings of one rule in one zone on one calendar.
// It is a digest of what the rule means, followed by the names of the other two.
func (r *Rule) Canonical() string {
	zone := r.zone.String()
	if slices.Contains([]string{"UTC", "GMT"}, strings.TrimPrefix(zone, "Etc/")) {
		zone = "UTC"
	}
	calendar, open := "", weekdayField.all()
	if r.calendar != nil {
		if calendar = r.calendar.Name(); calendar == weekdaysName {
			calendar, open = "", mondayToFriday
		}
	}
	digest := sha256.New()
	fmt.Fprintln(digest, r.seconds, r.minutes, r.hours, r.workday, r.repeats() && zone != "UTC")
	// The months of a leap year, and a short February, in each of the seven ways that they can start.
	for _, m := range append(slices.Collect(monthsOver(monthOf(2000, 1).start, monthOf(2001, 1).start)), monthOf(2001, 2)) {
		var dates [7]set
		for m.opens = 0; m.opens < len(dates) && r.months.has(m.number); m.opens++ {
			dates[m.opens] = r.days.in(m) & m.on(open)
		}
		fmt.Fprintln(digest, dates)
	}
	return strings.TrimSpace(fmt.Sprintf("%.16x %s %s", digest.Sum(nil), zone, calendar))
}

// repeats reports whether there is a zone in which the rule fires twice at one reading of the clock.
func (c *cron) repeats() bool { return !c.fixed && c.hours&nightHours != 0 }
