package tabular

import "testing"

func TestNumberFormatsTellDatesAndCodesFromAmounts(t *testing.T) {
	for code, want := range map[string]string{
		`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`: `"1911-07-11"`,
		`yyyy"年"m"月"d"日"`:                  `"1911-07-11"`,
		`mmm`:                              `"1911-07-11"`,
		`yyyy-mm-dd hh:mm:ss.000`:          `"1911-07-11"`,
		`000\-00\-0000`:                    `"000-00-4210"`,
		`0#####`:                           `"004210"`,
		`#,##0`:                            `4210`,
		`#,##0.00 DKK`:                     `4210`,
		`0.00 USD`:                         `4210`,
		`"$"00`:                            `4210`,
		`0 "Std."`:                         `4210`,
		`0.00E+00`:                         `4210`,
		`[Red]0.00_);\(0.00\)`:             `4210`,
		`_-* #,##0.00\ [$€-407]_-`:         `4210`,
	} {
		book := &workbook{styles: []numberFormat{parseNumberFormat(code)}}
		text, c, err := book.appendStored(nil, []byte("4210"), 0)
		c.text = text
		if got, _ := new(field).append(nil, c, pointOrDayFirst); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", code, got, err)
		}
	}
}
