package tabular

import (
	"bytes"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// centuryTurn is the first two-digit year that is read as 19xx.
const centuryTurn = 50

var (
	errNotDate   = errors.New("is not a date")
	errShortYear = errors.New("has a year of two digits, which leaves the order and the century open")

	months = monthsByPrefix(
		"january february march april may june july august september october november december",
		"januar februar märz april mai juni juli august september oktober november dezember",
		"jänner februar mrz",
		"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
		"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
		"januari februari maart april mei juni juli augustus september oktober november december",
		"januari februari mrt",
		"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
	)
	// dateFillers are the words that a date can do without.
	dateFillers = wordSet("st nd rd th er of de 年 月 日 mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday")
)

// monthsByPrefix maps the first three or more letters of each name to its month, or to 0 if two months share them.
func monthsByPrefix(languages ...string) map[string]int {
	found := map[string]int{}
	for _, language := range languages {
		for i, name := range strings.Fields(language) {
			for letters := []rune(name); len(letters) >= 3; letters = letters[:len(letters)-1] {
				if month, seen := found[string(letters)]; seen && month != i+1 {
					found[string(letters)] = 0
				} else {
					found[string(letters)] = i + 1
				}
			}
		}
	}
	return found
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// leadingWord appends the letters that text starts with, in lower case.
func leadingWord(out, text []byte) (word, rest []byte) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if !unicode.IsLetter(r) {
			break
		}
		out, text = utf8.AppendRune(out, unicode.ToLower(r)), text[size:]
	}
	return out, text
}

// dateParts are a date's day, month and year in the order they are written.
type dateParts struct {
	// lengths counts the digits of each; it is 0 for the name of a month.
	values, lengths [3]int
	count           int
	// separator follows the first part.
	separator byte
	// clock is the rest of the text.
	clock []byte
}

func (p *dateParts) add(value, length int) {
	p.values[p.count], p.lengths[p.count] = value, length
	p.count++
}

func splitDate(text []byte, format dateFormat) (p dateParts, ok bool) {
	if digits, rest := leadingDigits(text); len(digits) > 4 {
		return splitPackedDate(digits, rest, format)
	}
	var buffer [16]byte
	for p.count < 3 && len(text) > 0 {
		if digits, rest := leadingDigits(text); len(digits) > 0 {
			value, _ := wholeNumber(digits)
			p.add(value, len(digits))
			text = rest
		} else if b := text[0]; b == '-' || b == '/' || b == '.' || b == ' ' || b == ',' {
			if text = text[1:]; p.count == 1 && p.separator == 0 {
				p.separator = b
			}
		} else {
			var word []byte
			if word, text = leadingWord(buffer[:0], text); months[string(word)] > 0 {
				p.add(months[string(word)], 0)
			} else if !dateFillers[string(word)] {
				return p, false
			}
		}
	}
	p.clock = bytes.TrimPrefix(text, []byte("日"))
	return p, p.count == 3
}

// splitPackedDate reads 20270131, or what a format such as DDMMYY says.
func splitPackedDate(digits, rest []byte, format dateFormat) (p dateParts, ok bool) {
	order, yearLength := "YMD", 4
	if format.packed {
		order = format.order
	} else if digits[0] != '1' && digits[0] != '2' {
		return p, false
	}
	if format.packed && format.shortYear {
		yearLength = 2
	}
	if len(digits) != 4+yearLength {
		return p, false
	}
	for _, part := range order {
		length := 2
		if part == 'Y' {
			length = yearLength
		}
		value, _ := wholeNumber(digits[:length])
		p.add(value, length)
		digits = digits[length:]
	}
	p.clock = rest
	return p, format.packed || 1900 <= p.values[0] && p.values[0] < 2200
}

// order says which part is which.
func (p dateParts) order(w way, format dateFormat) string {
	switch {
	case p.lengths[0] == 4:
		return "YMD"
	case p.lengths[0] == 0:
		return "MDY"
	case p.lengths[1] == 0 && (format.order != "YMD" || p.lengths[2] == 4):
		return "DMY"
	case format.order != "":
		return format.order
	case p.separator == '.' || w == pointOrDayFirst: // No country writes the month first with dots.
		return "DMY"
	default:
		return "MDY"
	}
}

// appendDate writes a date, as people spell it, as 2027-01-31. A time of day is kept.
func appendDate(out, text []byte, w way, format dateFormat) ([]byte, error) {
	p, ok := splitDate(text, format)
	if !ok {
		return out, errNotDate
	}
	order := p.order(w, format)
	y, m, d := strings.IndexByte(order, 'Y'), strings.IndexByte(order, 'M'), strings.IndexByte(order, 'D')
	year, month, day := p.values[y], time.Month(p.values[m]), p.values[d]
	switch {
	case p.lengths[y] != 2 && p.lengths[y] != 4 || p.lengths[m] > 2 || p.lengths[d] == 0 || p.lengths[d] > 2:
		return out, errNotDate
	case p.lengths[y] == 4:
	case !format.shortYear:
		return out, errShortYear
	case year < centuryTurn:
		year += 2000
	default:
		year += 1900
	}
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	sinceMidnight, zoned, ok := readClock(p.clock)
	if !ok || month < 1 || month > 12 || day < 1 || day > 28 && date.Day() != day {
		return out, errNotDate
	}
	return appendMoment(out, date.Add(sinceMidnight), zoned)
}

// appendMoment writes a time in UTC if its zone is known. Otherwise it has no zone, and at midnight no time of day.
func appendMoment(out []byte, t time.Time, zoned bool) ([]byte, error) {
	start := len(out)
	out = t.AppendFormat(out, time.RFC3339Nano)
	switch {
	case out[start+4] != '-' || string(out[start:start+4]) == "0000":
		return out[:start], errNotDate
	case zoned:
		return out, nil
	}
	return bytes.TrimSuffix(out[:len(out)-1], []byte("T00:00:00")), nil
}
