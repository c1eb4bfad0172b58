package tabular

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// dateFormat is a column's `format`. It settles what the cells leave open; separators and times need not match it.
type dateFormat struct {
	text string
	// order is DMY, MDY or YMD.
	order     string
	shortYear bool
	// packed is for DDMMYYYY and its kin, and serial for a spreadsheet's count of days.
	packed, serial bool
}

var formatParts = regexp.MustCompile(`^(D{1,2}|M{1,4}|YYYY|YY)([-/., ]*)(D{1,2}|M{1,4})[-/., ]*(D{1,2}|YYYY|YY)([T ,]+H.*)?$`)

func parseDateFormat(text string) (dateFormat, error) {
	format := dateFormat{text: text, serial: strings.EqualFold(text, "serial")}
	upper := strings.ToUpper(text)
	if parts := formatParts.FindStringSubmatch(upper); parts != nil {
		format.order = parts[1][:1] + parts[3][:1] + parts[4][:1]
		format.shortYear, format.packed = !strings.Contains(upper, "YYYY"), parts[2] == ""
	}
	if !format.serial && format.order != "DMY" && format.order != "MDY" && format.order != "YMD" {
		return format, fmt.Errorf("format must be written like DD/MM/YYYY, MM/DD/YY or YYYYMMDD, or be serial, not %s", quote(text))
	}
	return format, nil
}

// formatOf spells the format that reads a date in one way.
func formatOf(date string, w way) string {
	separator, year := "/", "YYYY"
	if p, ok := splitDate([]byte(date), dateFormat{}); ok {
		if p.separator == '.' || p.separator == '-' {
			separator = string(p.separator)
		}
		if p.lengths[2] == 2 {
			year = "YY"
		}
	}
	if w == pointOrDayFirst {
		return "DD" + separator + "MM" + separator + year
	}
	return "MM" + separator + "DD" + separator + year
}

const (
	secondsADay = 24 * 60 * 60
	// The days from the start of each date system to 1970.
	unixFrom1900 = 25569
	unixFrom1904 = 24107
	// falseLeapDay is 29 February 1900, which Excel counts although it never was.
	falseLeapDay = 60
	maxSerial    = 2958466
)

// serialTime turns a spreadsheet's count of days into a time, to the second.
func serialTime(serial float64, from1904 bool) (t time.Time, ok bool) {
	start := int64(unixFrom1900)
	switch {
	case !(serial >= 1 && serial < maxSerial):
		return t, false
	case from1904:
		start = unixFrom1904
	case math.Floor(serial) == falseLeapDay:
		return t, false
	case serial < falseLeapDay:
		start--
	}
	t = time.Unix(int64(math.Round(serial*secondsADay))-start*secondsADay, 0).UTC()
	return t, t.Year() <= 9999
}

func appendSerialText(out, text []byte, from1904 bool) ([]byte, error) {
	serial, err := strconv.ParseFloat(string(bytes.Replace(text, []byte(","), []byte("."), 1)), 64)
	t, ok := serialTime(serial, from1904)
	if err != nil || !ok {
		return out, errNotDate
	}
	return appendMoment(out, t, false)
}
