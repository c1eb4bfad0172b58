package expression

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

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
	return moment{t.Add(by), instant}.value()
}

func between(from, to time.Time) (time.Duration, error) {
	length := to.Sub(from)
	if !from.Add(length).Equal(to) {
		return 0, errTooLong
	}
	return length, nil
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
