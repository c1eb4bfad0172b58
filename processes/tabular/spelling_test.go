package tabular_test

import (
	"strings"
	"testing"
)

// checkColumn reads cells, which are split at |, as one declared column.
func checkColumn(t *testing.T, declared string, wanted map[string]string) {
	t.Helper()
	for cells, want := range wanted {
		if want[0] != '!' {
			want = `{"x":` + strings.ReplaceAll(want, " ", `,"n":"a"} {"x":`) + `,"n":"a"}`
		}
		content := "n;x\na;" + strings.ReplaceAll(cells, "|", "\na;")
		check(t, "csv", []example{{cells, "columns: {x: " + declared + "}", content, want}})
	}
}

func TestNumbersAreJudgedFromTheWholeColumn(t *testing.T) {
	checkColumn(t, "number", map[string]string{
		"1250.50|80|0.10|.5|007|-0.00|":       "1250.5 80 0.1 0.5 7 0 null",
		"1.234|1.234,50":                      "1234 1234.5",
		"1,234|1,234.50":                      "1234 1234.5",
		"1.234|2.5":                           "1.234 2.5",
		"1,234|0,125":                         "1.234 0.125",
		"1.234|1.234.567":                     "1234 1234567",
		"1234.567":                            "1234.567",
		"1 234,5|1\u00a0234|1\u202f234":       "1234.5 1234 1234",
		"1'234.50|1’234|12,34,567":            "1234.5 1234 1234567",
		"(12.50)|12.50-|−3|+4|- 5":            "-12.5 -12.5 -3 4 -5",
		"$1,250.50|-$5|$-5|($5)|$ (5)|$ -|7":  "1250.5 -5 -5 -5 -5 0 7",
		"12,50 €|€ 3|-4€":                     "12.5 3 -4",
		"EUR 5|6 EUR":                         "5 6",
		"Fr.5|Fr. 6.50":                       "5 6.5",
		"12.5%|-3 %|0":                        "0.125 -0.03 0",
		"1.5e3|2E-3|1.23456789012E+11":        "1500 0.002 123456789012",
		"9007199254740993|0.1234567890123456": "9007199254740993 0.1234567890123456",

		"5|1.234|2.500":  `!in.csv, row 3, column "x" … could be 1.234 or 1234 … {type: number, decimal: ","}`,
		"1,234":          "!could be 1234 or 1.234",
		"1.5|2,5":        `!row 3 … "1.5" in row 2`,
		"$5|€5":          "!row 3 … another currency",
		"12%|12":         "!percentage",
		"1.23457E+11":    "!last digits",
		"1|n/a":          `!row 3, column "x": "n/a" is not a number … empty: "n/a"`,
		"#DIV/0!":        "!spreadsheet's error",
		"12 kg":          "!not a number",
		"12.50 CR":       "!not a number",
		"1,23,4":         "!not a number",
		"1.2.3":          "!not a number",
		"12 34":          "!not a number",
		"(-5)":           "!not a number",
		"(5":             "!not a number",
		"5-6":            "!not a number",
		"12.-":           "!not a number",
		"-":              "!not a number",
		"NaN":            "!not a number",
		"1e999":          "!not a number",
		"about 5":        "!not a number",
		"2027-01-31":     "!not a number",
		"1,234.567,8":    "!not a number",
		"$5%":            "!not a number",
		"1e" + long(500): "!not a number",
		long(500):        "!not a number",
	})
	checkColumn(t, `{type: number, decimal: ",", empty: [n/a, "-", NULL]}`, map[string]string{
		"1.234|1,234|N/A|-|null": "1234 1.234 null null null",
		"1.5":                    `!does not fit {type: number, decimal: ","}`,
	})
	checkColumn(t, `{type: number, decimal: "."}`, map[string]string{"1.234|1,234": "1.234 1234"})
}

func long(digits int) string { return strings.Repeat("7", digits) }

func TestDatesAreJudgedFromTheWholeColumn(t *testing.T) {
	const last = `"2027-01-31"`
	for _, cell := range []string{
		"2027-01-31", "2027/1/31", "2027.01.31", "20270131", "31.01.2027", "31. 1. 2027", "31/01/2027", "1/31/2027", "31-01-2027",
		"31 Jan 2027", "31-JAN-2027", "31Jan2027", "Jan 31, 2027", "Sunday, January 31st, 2027", "31. Januar 2027", "31 janv. 2027",
		"31 de enero de 2027", "2027年1月31日", "2027-01-31 00:00:00", "1/31/2027 12:00 AM",
	} {
		checkColumn(t, "date", map[string]string{cell: last})
	}
	checkColumn(t, "date", map[string]string{
		"03/04/2027|31/01/2027|":     `"2027-04-03" ` + last + " null",
		"03/04/2027|1/31/2027":       `"2027-03-04" ` + last,
		"03.04.2027":                 `"2027-04-03"`,
		"04/04/2027|29/02/2028":      `"2027-04-04" "2028-02-29"`,
		"05/05/2027":                 `"2027-05-05"`,
		"31.01.2027 9:05":            `"2027-01-31T09:05:00"`,
		"1/31/2027 12:30:15 pm":      `"2027-01-31T12:30:15"`,
		"2027-01-31T00:30:00+01:00":  `"2027-01-30T23:30:00Z"`,
		"2027-01-31 09:00:00.25 UTC": `"2027-01-31T09:00:00.25Z"`,
		"2027-01-31T00:00:00-0530":   `"2027-01-31T05:30:00Z"`,

		"03/04/2027|05/06/2027": `!row 2, column "x" … 2027-04-03 or 2027-03-04 … {type: date, format: DD/MM/YYYY} or {type: date, format: MM/DD/YYYY}`,
		"03/04/2027|2027-01-31": "!could be",
		"03/04/2027|31.01.2027": "!could be",
		"31/01/2027|01/31/2027": `!row 3 … "31/01/2027" in row 2`,
		"31/01/27":              "!two digits … format: DD/MM/YY}",
		"46418":                 "!format: serial",
		"29.02.2027":            "!not a date",
		"00.00.0000":            `!empty: "00.00.0000"`,
		"2027-13-01":            "!not a date",
		"01.31.2027":            "!format",
		"Jan 2027":              "!not a date",
		"31 jui 2027":           "!not a date",
		"2027-01-31 25:00":      "!not a date",
		"2027-01-31 9:00 EST":   "!not a date",
		"2027-01-31 or later":   "!not a date",
	})
	for format, wanted := range map[string]map[string]string{
		"DD/MM/YYYY":       {"03/04/2027|3-4-2027|2027-01-31": `"2027-04-03" "2027-04-03" ` + last, "01/31/2027": "!of the format DD/MM/YYYY", "03/04/27": "!two digits"},
		"MM.DD.YYYY HH:mm": {"03.04.2027 10:00": `"2027-03-04T10:00:00"`},
		"DD-MMM-YY":        {"31-Jan-27|1-Feb-50": last + ` "1950-02-01"`},
		"yy/mm/dd":         {"27/01/31": last},
		"DDMMYYYY":         {"31012027": last, "3101202": "!not a date"},
		"serial":           {"46418|46418,75": last + ` "2027-01-31T18:00:00"`},
	} {
		checkColumn(t, "{type: date, format: '"+format+"'}", wanted)
	}
}

func TestDeclaredTextIsKeptUnlessASpreadsheetSpoiltIt(t *testing.T) {
	checkColumn(t, "text", map[string]string{
		"004210|1.50|1E5|#12|#TAG|'tis|": `"004210" "1.50" "1E5" "#12" "#TAG" "'tis" ""`,
		"4,00638E+12":                    "!last digits",
		"#N/A":                           "!spreadsheet's error",
		"#¡VALOR!":                       "!spreadsheet's error",
	})
}
