package models

import "time"

// Instant is a time in milliseconds since 1970, which both stores compare alike
// whatever their zone. 0 means none.
type Instant int64

// Never is later than any time a user can give.
const Never Instant = 1 << 62

// At is the instant that t falls in.
func At(t time.Time) Instant {
	if t.IsZero() {
		return 0
	}
	return Instant(t.UnixMilli())
}

// NotBefore is the first instant at or after t, for due times, which must not be rounded down.
func NotBefore(t time.Time) Instant {
	if t.IsZero() {
		return 0
	}
	return At(t.Add(time.Millisecond - 1))
}

// Time is the instant in UTC, or the zero time for none.
func (i Instant) Time() time.Time {
	if i == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(i)).UTC()
}

// Add returns the instant d later.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d.Milliseconds()) }

// Sub returns the time from earlier to i.
func (i Instant) Sub(earlier Instant) time.Duration { return i.Time().Sub(earlier.Time()) }

// String is RFC 3339 in UTC with milliseconds, or empty for none.
func (i Instant) String() string {
	if i == 0 {
		return ""
	}
	return i.Time().Format("2006-01-02T15:04:05.000Z")
}
