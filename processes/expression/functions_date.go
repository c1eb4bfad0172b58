package expression

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

var (
	aCount = param(func(v any) (int, error) {
		d, err := toNumber(v)
		if err != nil {
			return 0, err
		}
		return asInt(d)
	})
)

// dateFunctions keep the form they are given: a date gives a date, and a time a time.
var dateFunctions = map[string]function{
	"now":        {run: now},
	"today":      taking(0, today, aZone),
	"duration":   one(anything, asDuration),
	"date":       taking(1, date, anything, aLayout, aZone),
	"parseDate":  taking(2, parseDate, param(asWritten), aPattern, aZone),
	"formatDate": taking(2, formatDate, aMoment, aPattern, aZone),
	"dateOf":     reading(func(m moment) any { return m.Format(time.DateOnly) }),
	"year":       reading(func(m moment) any { return number(m.Year()) }),
	"month":      reading(func(m moment) any { return number(int(m.Month())) }),
	"day":        reading(func(m moment) any { return number(m.Day()) }),
	"weekday":    reading(func(m moment) any { return number(sinceMonday(m.Time) + 1) }),
	"hour":       reading(func(m moment) any { return number(m.Hour()) }),

	"addDays":     period{days: 1}.adding(),
	"addWeeks":    period{days: 7}.adding(),
	"addMonths":   period{months: 1}.adding(),
	"addYears":    period{months: 12}.adding(),
	"daysBetween": taking(2, daysBetween, aMoment, aMoment, aZone),

	"startOfDay":     period{days: 1}.edge(period.start),
	"endOfDay":       period{days: 1}.edge(period.end),
	"startOfWeek":    period{days: 7}.edge(period.start),
	"endOfWeek":      period{days: 7}.edge(period.end),
	"startOfMonth":   period{months: 1}.edge(period.start),
	"endOfMonth":     period{months: 1}.edge(period.end),
	"startOfQuarter": period{months: 3}.edge(period.start),
	"endOfQuarter":   period{months: 3}.edge(period.end),
	"startOfYear":    period{months: 12}.edge(period.start),
	"endOfYear":      period{months: 12}.edge(period.end),

	"toUnix":         toUnix(time.Time.Unix),
	"toUnixMillis":   toUnix(time.Time.UnixMilli),
	"fromUnix":       one(toNumber, fromUnix),
	"fromUnixMillis": one(toNumber, func(d decimal.Decimal) (any, error) { return unixTime(d.Shift(-3)) }),
}

func zoneAt(args []any, i int) *time.Location { return arg[*time.Location](args, i) }

func (s *Scope) now() time.Time {
	clock := s.Now
	if clock == nil {
		clock = time.Now
	}
	return clock().UTC().Truncate(time.Millisecond)
}

func now(s *Scope, _ []any) (any, error) { return s.now(), nil }

func today(s *Scope, args []any) (any, error) {
	return moment{s.now(), instant}.at(zoneAt(args, 0)).Format(time.DateOnly), nil
}

// asWritten also takes a number, as 20270131 is in a spreadsheet.
func asWritten(v any) (string, error) {
	if _, ok := v.(decimal.Decimal); ok {
		return Text(v), nil
	}
	return as[string](v)
}

// aLayout is a pattern, or else text: "" for the usual forms, or a Go layout, as in expr's date().
func aLayout(v any) (any, error) {
	if layout, ok := v.(string); ok && (layout == "" || strings.Contains(layout, "06")) {
		return layout, nil
	}
	return aPattern(v)
}

// date always gives an instant.
func date(_ *Scope, args []any) (any, error) {
	if len(args) == 1 {
		return asTime(args[0])
	}
	zone := cmp.Or(zoneAt(args, 2), time.UTC)
	m, err := readAs(args[0], args[1], zone)
	if err != nil {
		return nil, err
	}
	if m.form != instant || len(args) == 3 {
		m = m.at(zone)
	}
	return m.value()
}

func readAs(v, layout any, zone *time.Location) (moment, error) {
	if layout == "" {
		return asMoment(v)
	}
	text, err := asWritten(v)
	if err != nil {
		return moment{}, err
	}
	if pattern, ok := layout.(*datePattern); ok {
		return pattern.parse(text)
	}
	t, err := time.ParseInLocation(Text(layout), strings.TrimSpace(text), zone)
	if err != nil {
		return moment{}, fmt.Errorf("%q does not fit the layout %q", Excerpt(text, 40), Excerpt(Text(layout), 40))
	}
	return moment{t, instant}, nil
}

func parseDate(_ *Scope, args []any) (any, error) {
	m, err := arg[*datePattern](args, 1).parse(arg[string](args, 0))
	if err != nil {
		return nil, err
	}
	return m.seenFrom(zoneAt(args, 2)).value()
}

func formatDate(_ *Scope, args []any) (any, error) {
	m, pattern := arg[moment](args, 0).at(zoneAt(args, 2)), arg[*datePattern](args, 1)
	if _, err := m.instant(); err != nil && pattern.tellsAny("Zz") {
		return nil, err
	}
	return pattern.format(m.Time), nil
}

func reading(part func(moment) any) function {
	return taking(1, func(_ *Scope, args []any) (any, error) {
		return part(arg[moment](args, 0).seenFrom(zoneAt(args, 1))), nil
	}, aMoment, aZone)
}

func daysBetween(_ *Scope, args []any) (any, error) {
	from, to := bothDays(args, zoneAt(args, 2))
	return number(daysApart(from, to)), nil
}

// bothDays gives the dates of the first two arguments.
func bothDays(args []any, zone *time.Location) (from, to time.Time) {
	return arg[moment](args, 0).seenFrom(zone).midnight(), arg[moment](args, 1).seenFrom(zone).midnight()
}

func daysApart(from, to time.Time) int {
	return int((to.Unix() - from.Unix()) / int64(day/time.Second))
}

func toUnix(count func(time.Time) int64) function {
	return taking(1, func(_ *Scope, args []any) (any, error) {
		t, err := arg[moment](args, 0).at(zoneAt(args, 1)).instant()
		return decimal.NewFromInt(count(t)), err
	}, aMoment, aZone)
}

func fromUnix(seconds decimal.Decimal) (any, error) {
	t, err := unixTime(seconds)
	if err != nil {
		return nil, fmt.Errorf("%w; fromUnixMillis() reads milliseconds", err)
	}
	return t, nil
}

func unixTime(seconds decimal.Decimal) (any, error) {
	if magnitude(seconds) > 12 && !seconds.IsZero() {
		return nil, errYears
	}
	whole := seconds.Truncate(0)
	return moment{time.Unix(whole.IntPart(), seconds.Sub(whole).Shift(9).IntPart()).UTC(), instant}.value()
}
