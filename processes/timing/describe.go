package timing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Describe says the rule in words, with its calendar and without its zone: "At 09:00 on weekdays".
func (r *Rule) Describe() string {
	times, days := r.timeWords(), r.dayWords()
	if days == "" && strings.HasPrefix(times, "At ") && !strings.Contains(times, "every hour") {
		days = "every day"
	}
	return strings.TrimSpace(times+" "+days) + r.calendarWords()
}

func (r *Rule) calendarWords() string {
	if r.calendar == nil {
		return ""
	}
	return " (" + r.calendar.Title() + ")"
}

func (c *cron) timeWords() string {
	const few, many = 3, 12
	count := c.on(setOf(1)).size()
	if every := c.rhythmWords(); count > few && every != "" {
		return every
	}
	if count <= many {
		return "At " + inWords(each(span(0, count-1), func(n int) string { return c.clock(c.hours, n) }), "and")
	}
	parts := []string{unitWords(secondField, c.seconds), unitWords(minuteField, c.minutes), unitWords(hourField, c.hours)}
	if c.seconds == setOf(0) {
		parts = parts[1:]
	}
	words := strings.Join(parts, " of ")
	if rest, ok := strings.CutPrefix(words, "every"); ok {
		return "Every" + rest
	}
	return "At " + words
}

// rhythmWords is for times that are evenly spaced. It is empty for others.
func (c *cron) rhythmWords() string {
	perHour := c.minutes.size() * c.seconds.size()
	var every string
	var wholeDay bool
	switch {
	case perHour == 1 && c.hours == hourField.all() && c.seconds == setOf(0) && c.minutes != setOf(0):
		return "Every hour at " + english.Plural(c.minutes.lowest(), "minute", "") + " past"
	case perHour == 1 && c.hours.step() > 1:
		every, wholeDay = everyWords(hourField, c.hours.step()), c.hours.period(24) > 0
	case perHour == 1:
		every = everyWords(hourField, 1)
	case c.seconds.size() == 1 && c.minutes.period(60) > 0:
		every = everyWords(minuteField, c.minutes.period(60))
	case c.minutes == minuteField.all() && c.seconds.period(60) > 0:
		every = everyWords(secondField, c.seconds.period(60))
	default:
		return ""
	}
	if (wholeDay || c.hours == hourField.all()) && c.on(setOf(1)).slot(0) == 0 {
		return every
	}
	between := func(hours set) string {
		return "from " + c.clock(hours, 0) + " to " + c.clock(hours, hours.size()*perHour-1)
	}
	if perHour == 1 && c.hours.step() > 1 {
		return every + " " + between(c.hours)
	}
	var spans []string
	for _, run := range c.hours.runs() {
		if spans = append(spans, between(span(run[0], run[1]))); len(spans) > 3 || perHour == 1 && run[1]-run[0] < 2 {
			return ""
		}
	}
	return every + " " + inWords(spans, "and")
}

// clock writes the nth time of day within some hours.
func (c *cron) clock(hours set, n int) string {
	at := time.Unix(int64(grid{setOf(0), hours, c.minutes, c.seconds}.slot(n)), 0).UTC()
	if c.seconds == setOf(0) {
		return at.Format("15:04")
	}
	return at.Format(time.TimeOnly)
}

func everyWords(unit field, step int) string {
	if step == 1 {
		return "Every " + unit.name
	}
	return fmt.Sprintf("Every %d %ss", step, unit.name)
}

func unitWords(unit field, values set) string {
	if values == unit.all() {
		return "every " + unit.name
	}
	return english.PluralWord(values.size(), unit.name, "") + " " + inWords(series(values, " to ", strconv.Itoa), "and")
}

// dayWords is empty for every day of the year.
func (r *Rule) dayWords() string {
	d := &r.days
	inMonths, unbroken := r.season()
	if !unbroken {
		inMonths = " in " + r.monthWords()
	}
	var words string
	switch {
	case r.workday != 0:
		return "on the " + placeWords(r.workday) + " working day of each month" + r.ifItHasOne()
	case *d == everyDay && r.calendar != nil:
		return "on working days" + inMonths
	case *d == everyDay && inMonths == "":
		return ""
	case *d == everyDay:
		return "every day" + inMonths
	case d.anyWeekday():
		words = r.dateWords()
	case d.anyDate():
		words = r.weekdayWords(inMonths)
	case d.either:
		words = r.dateWords() + " and " + r.weekdayWords(inMonths)
	default:
		words = r.dateWords() + ", but only " + r.weekdayWords("")
	}
	if r.calendar != nil {
		words += ", except on days off"
	}
	return words
}

// season is for three or more months in a row. Its words are empty for the whole year.
func (r *Rule) season() (words string, ok bool) {
	switch {
	case r.months == monthField.all():
		return "", true
	case r.months.step() == 1 && r.months.size() > 2:
		return " from " + monthName(r.months.lowest()) + " to " + monthName(r.months.highest()), true
	}
	return "", false
}

func (r *Rule) monthWords() string {
	if season, ok := r.season(); ok {
		return "each month" + season
	}
	return inWords(each(r.months, monthName), "and")
}

// ifItHasOne follows "each month" where some months go without.
func (r *Rule) ifItHasOne() string {
	// In 12 years every month starts on every weekday.
	const years = 12
	if _, ok := r.season(); !ok {
		return ""
	}
	unskipped := *r
	if r.workday == 0 {
		unskipped.calendar = nil
	}
	for m := range monthsOver(epoch, epoch+years*365*secondsPerDay) {
		if r.months.has(m.number) && unskipped.datesIn(m) == 0 {
			return " that has one"
		}
	}
	return ""
}

func (r *Rule) dateWords() string {
	d := &r.days
	var items []string
	switch d.dates {
	case 0:
	case stepping(1, 31, 2):
		items = append(items, "the odd days")
	case stepping(2, 30, 2):
		items = append(items, "the even days")
	default:
		items = series(d.dates, " to ", humanize.Ordinal)
		items[0] = "the " + items[0]
	}
	items = append(items, each(d.nearest, func(date int) string { return "the weekday nearest the " + humanize.Ordinal(date) })...)
	for _, n := range slices.Backward(d.beforeLast.list()) {
		items = append(items, "the "+placeWords(-n-1)+" day")
	}
	if d.lastWeekday {
		items = append(items, "the last weekday")
	}
	words := "on " + inWords(items, "and") + " of " + r.monthWords()
	if d.anyWeekday() {
		words += r.ifItHasOne()
	}
	return words
}

func (r *Rule) weekdayWords(inMonths string) string {
	d := &r.days
	var parts, numbered []string
	switch d.weekdays {
	case 0:
	case mondayToFriday:
		parts = append(parts, "on weekdays"+inMonths)
	default:
		// The week is told from Monday, unless a series runs on from Sunday.
		week := d.weekdays
		if week&span(0, 2) != span(0, 2) || week.has(6) {
			week = (week | week<<7) & span(1, 7)
		}
		plural := func(weekday int) string { return weekdayField.names[weekday%7] + "s" }
		parts = append(parts, "on "+inWords(series(week, " to ", plural), "and")+inMonths)
	}
	for i := range d.weeks {
		weekday := (i + 1) % 7
		weeks := d.weeks[weekday]
		places := each(weeks&^setOf(lastWeek), placeWords)
		if weeks.has(lastWeek) {
			places = append(places, placeWords(-1))
		}
		if places != nil {
			numbered = append(numbered, "the "+inWords(places, "and")+" "+weekdayField.names[weekday])
		}
	}
	if numbered != nil {
		words := "on " + inWords(numbered, "and") + " of " + r.monthWords()
		if d.anyDate() {
			words += r.ifItHasOne()
		}
		parts = append(parts, words)
	}
	return inWords(parts, "and")
}

// placeWords counts from 1, or back from -1.
func placeWords(n int) string {
	switch {
	case n == -1:
		return "last"
	case n < 0:
		return humanize.Ordinal(-n) + " to last"
	}
	return humanize.Ordinal(n)
}

func monthName(number int) string { return monthField.names[number-1] }

func each(values set, word func(int) string) (words []string) {
	for _, value := range values.list() {
		words = append(words, word(value))
	}
	return words
}

func inWords(items []string, conjunction string) string {
	return english.WordSeries(items, conjunction)
}
