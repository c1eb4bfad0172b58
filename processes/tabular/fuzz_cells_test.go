package tabular

import (
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/processes/expression"
)

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1,250.50", "(€ 1.234,5)", "12%", "5-", "1'234e-7", "$ -", "12,34,567", "-.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, w := range ways {
			json, err := appendNumber(nil, []byte(text), w)
			if err != nil {
				continue
			}
			got, err := expression.ParseNumber(string(json))
			if _, notJSON := expression.Decode(json); err != nil || notJSON != nil {
				t.Fatalf("%q gave %s: %v, %v", text, json, err, notJSON)
			}
			if want, err := expression.ParseNumber(text); err == nil && w == pointOrDayFirst && !want.Equal(got) {
				t.Errorf("%q gave %s", text, json)
			}
		}
	})
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2027-01-31T09:00:00.5+01:00", "31.01.2027", "1/31/27 9:05 PM", "Sun, Jan 31st 2027", "20270131", "2027年1月31日", "0001-01-01 0:00+01"} {
		f.Add(seed, false)
	}
	formats := []dateFormat{{}}
	for _, text := range []string{"MM/DD/YY", "DDMMYY", "YYYYMMDD"} {
		format, _ := parseDateFormat(text)
		formats = append(formats, format)
	}
	f.Fuzz(func(t *testing.T, text string, monthFirst bool) {
		w := pointOrDayFirst
		if monthFirst {
			w = commaOrMonthFirst
		}
		for _, format := range formats {
			date, err := appendDate(nil, []byte(text), w, format)
			if err != nil {
				continue
			}
			_, notDate := time.Parse(time.DateOnly, string(date))
			_, notTime := time.Parse(time.RFC3339, strings.TrimSuffix(string(date), "Z")+"Z")
			if again, _ := appendDate(nil, date, w.other(), dateFormat{}); notDate != nil && notTime != nil || string(again) != string(date) {
				t.Errorf("%q gave %q, and that gave %q", text, date, again)
			}
		}
	})
}

func FuzzNumberFormat(f *testing.F) {
	for _, seed := range []string{`"No. "00-00;[Red]d`, "[h]:mm AM/PM", `_("$"* #,##0.00_)`, "[$-407]d/ mmmm yyyy;@", "0.0%"} {
		f.Add(seed, "46418.39583333333")
		f.Add(seed, "42")
	}
	f.Fuzz(func(t *testing.T, code, stored string) {
		book := &workbook{styles: []numberFormat{parseNumberFormat(code)}}
		text, c, err := book.appendStored(nil, []byte(stored), 0)
		if c.text = text; err != nil {
			return
		}
		json, _ := new(field).append(nil, c, pointOrDayFirst)
		if _, err := expression.Decode(json); err != nil {
			t.Errorf("%q as %q gave %s: %v", stored, code, json, err)
		}
	})
}
