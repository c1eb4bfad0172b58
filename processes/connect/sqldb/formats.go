package sqldb

import (
	"bytes"
	"database/sql/driver"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// appendValue writes what a database/sql driver gives.
func appendValue(out []byte, value driver.Value, format format) ([]byte, error) {
	switch value := value.(type) {
	case nil:
		return append(out, "null"...), nil
	case []byte:
		return format(out, value)
	case int64:
		return strconv.AppendInt(out, value, 10), nil
	case uint64:
		return strconv.AppendUint(out, value, 10), nil
	case float32:
		return appendFloat(out, float64(value), 32), nil
	case float64:
		return appendFloat(out, value, 64), nil
	case bool:
		return strconv.AppendBool(out, value), nil
	default:
		return out, fmt.Errorf("cannot read a %T", value)
	}
}

// appendFloat writes the shortest digits that give the same float, so 0.1 is 0.1.
func appendFloat(out []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(out, `"-Infinity"`...)
	case math.IsNaN(f):
		return append(out, `"NaN"`...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(out, f, 'e', -1, bits)
	default:
		return strconv.AppendFloat(out, f, 'f', -1, bits)
	}
}

func asText(out, text []byte) ([]byte, error) {
	out, err := jsontext.AppendQuote(out, text)
	if err != nil {
		return out, errors.New("the text is not UTF-8; convert it in the query, or select it as binary")
	}
	return out, nil
}

// asNumber keeps every digit. What JSON has no number for, such as NaN, is text.
func asNumber(out, text []byte) ([]byte, error) {
	if len(text) == 0 || !isDigit(text[len(text)-1]) {
		return asText(out, text)
	}
	for len(text) > 1 && text[0] == '0' && isDigit(text[1]) { // ZEROFILL
		text = text[1:]
	}
	return append(out, text...), nil
}

func asBinary(out, content []byte) ([]byte, error) {
	return append(base64.StdEncoding.AppendEncode(append(out, '"'), content), '"'), nil
}

func asBits(out, bits []byte) ([]byte, error) {
	return new(big.Int).SetBytes(bits).Append(out, 10), nil
}

// asJSON keeps the digits and the order of keys. What is not JSON after all is text.
func asJSON(out, text []byte) ([]byte, error) {
	value := jsontext.Value(slices.Clone(text))
	if value.Compact(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(false)) != nil {
		return asText(out, text)
	}
	return append(out, value...), nil
}

func asDate(out, text []byte) ([]byte, error) {
	if bytes.HasPrefix(text, []byte("0000-00-00")) {
		return append(out, "null"...), nil
	}
	return asText(out, text)
}

// asTime writes RFC 3339 in UTC. What is no instant, such as infinity, is text.
func asTime(out, text []byte) ([]byte, error) {
	if t, ok := parseTime(string(text)); ok {
		return appendTime(out, t), nil
	}
	return asDate(out, text)
}

func appendTime(out []byte, t time.Time) []byte {
	return append(t.UTC().AppendFormat(append(out, '"'), time.RFC3339Nano), '"')
}

// parseTime reads a time as databases write it. One without a zone is in UTC.
func parseTime(text string) (time.Time, bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' {
		return time.Time{}, false
	}
	date, clock, zone := text[:10], "00:00:00", "Z"
	if len(text) > 10 {
		if text[10] != ' ' && text[10] != 'T' {
			return time.Time{}, false
		}
		end := 11
		for end < len(text) && (isDigit(text[end]) || text[end] == ':' || text[end] == '.') {
			end++
		}
		if clock = text[11:end]; end < len(text) {
			zone = text[end:]
		}
	}
	if len(clock) == len("09:00") {
		clock += ":00"
	}
	if len(zone) == len("+01") {
		zone += ":00"
	}
	t, err := time.Parse(time.RFC3339, date+"T"+clock+zone)
	return t, err == nil
}

// instant reads a value that is RFC 3339 text, as expressions give a time.
func instant(value any) (time.Time, bool) {
	text, _ := value.(string)
	if len(text) < len("2027-01-31T09:00:00Z") || text[10] != 'T' {
		return time.Time{}, false
	}
	t, err := time.Parse(time.RFC3339, text)
	return t.UTC(), err == nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
