package tabular

import (
	"bytes"
	"time"
)

// readClock reads what follows a date: nothing, or a time such as T09:30:00Z or 9:30 PM.
// With a zone, the result counts from midnight in UTC.
func readClock(text []byte) (sinceMidnight time.Duration, zoned, ok bool) {
	if len(text) == 0 {
		return 0, false, true
	}
	digits, text := leadingDigits(bytes.TrimLeft(text, "T ,"))
	hour, hasHour := wholeNumber(digits)
	minute, text, hasMinute := sixtieths(text, ":")
	second, text, _ := sixtieths(text, ":")
	nanoseconds := 0
	if len(text) > 1 && text[0] == '.' {
		digits, text = leadingDigits(text[1:])
		var padded [9]byte
		nanoseconds, _ = wholeNumber(appendZeros(append(padded[:0], digits...), 9)[:9])
	}
	var buffer [8]byte
	text = bytes.TrimLeft(text, " ")
	if word, rest := leadingWord(buffer[:0], text); string(word) == "am" || string(word) == "pm" {
		hasHour = hasHour && hour <= 12
		if hour, text = hour%12, bytes.TrimLeft(rest, " "); word[0] == 'p' {
			hour += 12
		}
	}
	offset, known := readZone(text)
	sinceMidnight = time.Duration((hour*60+minute-offset)*60+second)*time.Second + time.Duration(nanoseconds)
	return sinceMidnight, len(text) > 0, hasHour && hour < 24 && hasMinute && known
}

// sixtieths reads two digits below 60 after a prefix. If they are not there, the text is left whole.
func sixtieths(text []byte, prefix string) (n int, rest []byte, ok bool) {
	rest, ok = bytes.CutPrefix(text, []byte(prefix))
	if !ok || len(rest) < 2 {
		return 0, text, false
	}
	if n, ok = wholeNumber(rest[:2]); !ok || n >= 60 {
		return 0, text, false
	}
	return n, rest[2:], true
}

// readZone gives the minutes by which a zone is ahead of UTC. Names such as EST are not read: several places share them.
func readZone(text []byte) (minutes int, ok bool) {
	text = bytes.TrimPrefix(bytes.TrimPrefix(text, []byte("UTC")), []byte("GMT"))
	if len(text) == 0 || string(text) == "Z" {
		return 0, true
	}
	hours, rest, ok := sixtieths(text[1:], "")
	if ok && len(rest) > 0 {
		minutes, rest, ok = sixtieths(bytes.TrimPrefix(rest, []byte(":")), "")
	}
	if minutes += hours * 60; text[0] == '-' {
		minutes = -minutes
	}
	return minutes, ok && hours < 24 && len(rest) == 0 && (text[0] == '+' || text[0] == '-')
}
