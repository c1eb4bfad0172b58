package expression

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Zone names must work on a host without a zone database.

	"github.com/shopspring/decimal"
)

const day = 24 * time.Hour

var (
	durationForm = regexp.MustCompile(`^-?(\d+(\.\d+)?(ns|us|µs|ms|s|m|h|d|w) ?)+$`)
	durationPart = regexp.MustCompile(`([\d.]+)([^\d ]+)`)
	units        = map[string]time.Duration{
		"ns": 1, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day,
	}

	zonedLayouts = []string{
		time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700",
		"2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05Z07", time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT",
	}
	localLayouts = []string{"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"}

	errNoZone  = errors.New(`has no time zone: end it with Z or an offset such as +01:00, or name one with date(text, "", "Europe/Berlin")`)
	errTooLong = errors.New("a duration cannot be longer than 292 years")
)

// ParseDuration reads 30s, 15m, 2h, 7d, 1.5h or 1d12h. A day is 24 hours.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	if len(text) > 64 || !durationForm.MatchString(text) {
		return 0, fmt.Errorf("%q is not a duration such as 30s, 15m, 2h or 7d", Excerpt(text, 40))
	}
	total := decimal.Zero
	for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
		total = total.Add(decimal.RequireFromString(part[1]).Mul(nanoseconds(units[part[2]])))
	}
	if text[0] == '-' {
		total = total.Neg()
	}
	return durationOf(total)
}

func formatDuration(length time.Duration) string {
	if length < 0 && -length > 0 {
		return "-" + formatDuration(-length)
	}
	text := ""
	for _, unit := range []string{"d", "h", "m"} {
		if count := length / units[unit]; count > 0 {
			text += fmt.Sprintf("%d%s", count, unit)
			length %= units[unit]
		}
	}
	if length != 0 || text == "" {
		text += decimal.New(int64(length), -9).String() + "s"
	}
	return text
}

func nanoseconds(length time.Duration) decimal.Decimal { return decimal.NewFromInt(int64(length)) }

func durationOf(nanos decimal.Decimal) (time.Duration, error) {
	if nanos.Abs().GreaterThan(nanoseconds(math.MaxInt64)) {
		return 0, errTooLong
	}
	return time.Duration(nanos.Round(0).IntPart()), nil
}

// parseTime reads a time. Without a zone, a date starts at midnight UTC and a
// time of day must carry its own offset.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	local := zone
	if local == nil {
		local = time.UTC
	}
	if len(text) == len(time.DateOnly) {
		if t, err := time.ParseInLocation(time.DateOnly, text, local); err == nil {
			return t, nil
		}
	}
	for _, layout := range zonedLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	for _, layout := range localLayouts {
		if t, err := time.ParseInLocation(layout, text, local); err == nil {
			if zone == nil {
				return time.Time{}, fmt.Errorf("%q %w", text, errNoZone)
			}
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date or time such as 2027-01-31 or 2027-01-31T09:00:00Z", Excerpt(text, 40))
}

func asTime(v any) (time.Time, error) {
	if text, ok := v.(string); ok {
		return parseTime(text, nil)
	}
	return as[time.Time](v)
}

func asDuration(v any) (time.Duration, error) {
	if text, ok := v.(string); ok {
		return ParseDuration(text)
	}
	return as[time.Duration](v)
}

// shift adds a duration to a time or to another duration.
func shift(v any, by time.Duration) (any, error) {
	if length, ok := alignTo(v, by).(time.Duration); ok {
		return durationOf(nanoseconds(length).Add(nanoseconds(by)))
	}
	t, err := asTime(v)
	if err != nil {
		return nil, err
	}
	if t = t.Add(by); t.UTC().Year() < 0 || t.UTC().Year() > 9999 {
		return nil, errors.New("the result is outside the years 0 to 9999")
	}
	return t, nil
}

func between(from, to time.Time) (time.Duration, error) {
	length := to.Sub(from)
	if !from.Add(length).Equal(to) {
		return 0, errTooLong
	}
	return length, nil
}

// date is date(text, layout, zone), where layout is Go's and "" means the usual forms.
func date(_ *Scope, args []any) (any, error) {
	if len(args) == 1 {
		return asTime(args[0])
	}
	texts, err := each(args, as[string])
	if err != nil {
		return nil, err
	}
	zone := time.UTC
	if len(texts) == 3 {
		if zone, err = time.LoadLocation(texts[2]); err != nil || texts[2] == "Local" {
			return nil, needs("a time zone such as Europe/Berlin", texts[2])
		}
	}
	if texts[1] == "" {
		return parseTime(texts[0], zone)
	}
	t, err := time.ParseInLocation(texts[1], strings.TrimSpace(texts[0]), zone)
	if err != nil {
		return nil, fmt.Errorf("%q does not fit the layout %q", Excerpt(texts[0], 40), Excerpt(texts[1], 40))
	}
	return t, nil
}

func now(s *Scope, _ []any) (any, error) {
	clock := s.Now
	if clock == nil {
		clock = time.Now
	}
	return clock().UTC().Truncate(time.Millisecond), nil
}

// When reads the Schedule Expression's value: a time, or a duration counted
// from `from`, either of them also as text. Nil and blank text give the zero time.
func When(v any, from time.Time) (time.Time, error) {
	if text, ok := v.(string); v == nil || ok && strings.TrimSpace(text) == "" {
		return time.Time{}, nil
	}
	t, err := asTime(v)
	if err == nil || errors.Is(err, errNoZone) {
		return t.UTC(), err
	}
	if length, err := asDuration(v); err == nil {
		return from.Add(length).UTC(), nil
	}
	return time.Time{}, needs("a time (2027-01-31T09:00:00Z), a date (2027-01-31), a duration (15m, 7d) or nothing", v)
}
