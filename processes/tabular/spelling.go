package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

// way is one of the two ways to read 1.234 or 03/04/2027.
type way uint8

const (
	pointOrDayFirst way = iota
	commaOrMonthFirst
)

var ways = [2]way{pointOrDayFirst, commaOrMonthFirst}

func (w way) other() way { return 1 - w }

// sample is a cell kept for a message. Its row is 0 until there is one.
type sample struct {
	row  int
	text string
}

func (s *sample) keepFirst(row int, text []byte) {
	if s.row == 0 {
		*s = sample{row, string(text)}
	}
}

func (s sample) String() string { return fmt.Sprintf("%s in row %d", quote(s.text), s.row) }

// spelling is what a column's cells have shown of how it is written.
type spelling struct {
	way     way
	settled bool
	// proof is the cell that settled the way, and doubt the first that differs by it.
	proof, doubt sample
	// plain, percent and priced are the first numbers without a unit, with % and with a currency.
	plain, percent, priced sample
	currency               string
	// swappable is the first date cell whose day could be its month, and sound is set by one whose day could not.
	swappable sample
	sound     bool

	scratch [2][]byte
}

// judge checks a cell, and learns from it.
func (f *field) judge(c cell, row int) error {
	if f.isEmpty(c) {
		return nil
	}
	read := func(w way) (err error) {
		f.scratch[w], err = f.append(f.scratch[w][:0], c, w)
		return err
	}
	first := f.way
	switch err := read(first); {
	case err != nil && read(first.other()) != nil:
		return f.at(row, f.misfit(c, err))
	case err != nil && f.settled:
		return f.at(row, f.conflict(c))
	case err != nil:
		f.way, f.settled, f.proof = first.other(), true, sample{row, string(c.text)}
	case f.settled || c.kind != textCell:
	case read(first.other()) != nil:
		f.settled, f.proof = true, sample{row, string(c.text)}
	case !bytes.Equal(f.scratch[0], f.scratch[1]):
		f.doubt.keepFirst(row, c.text)
	}
	switch {
	case f.column.Type == typeNumber && c.kind == textCell && string(f.scratch[f.way]) != "0":
		return f.judgeUnit(c, row)
	case f.column.Type == typeDate && c.kind == dateCell:
		month, day := string(c.text[5:7]), string(c.text[8:10])
		if f.sound = f.sound || day > "12"; day != month {
			f.swappable.keepFirst(row, c.text)
		}
	}
	return nil
}

// judgeUnit refuses numbers that would not be comparable without their units.
func (f *field) judgeUnit(c cell, row int) error {
	a, _ := splitAmount(c.text)
	switch unit := a.unit; {
	case len(unit) == 0:
		f.plain.keepFirst(row, c.text)
	case string(unit) == "%":
		f.percent.keepFirst(row, c.text)
	case f.priced.row == 0:
		f.priced, f.currency = sample{row, string(c.text)}, string(unit)
	case f.currency != string(unit):
		return f.at(row, fmt.Errorf("%s is in another currency than %s; put the currency in a column of its own, or read this one as text", quote(c.text), f.priced))
	}
	if f.percent.row > 0 && (f.plain.row > 0 || f.priced.row > 0) {
		return f.at(row, fmt.Errorf("%s is a percentage and %s is not; write them alike", f.percent, cmp.Or(f.plain, f.priced)))
	}
	return nil
}

// verdict refuses a column whose cells have left the spelling open.
func (f *field) verdict() error {
	if !f.settled && f.doubt.row > 0 {
		var readings [2][]byte
		for _, w := range ways {
			readings[w], _ = f.append(nil, cell{text: []byte(f.doubt.text)}, w)
		}
		return f.at(f.doubt.row, fmt.Errorf("%s could be %s or %s, and no other cell shows which; set %s or %s", quote(f.doubt.text),
			bytes.Trim(readings[0], `"`), bytes.Trim(readings[1], `"`), f.settingFor(ways[0], f.doubt.text), f.settingFor(ways[1], f.doubt.text)))
	}
	// A spreadsheet that expects the other order converts what it can, wrongly, and leaves the rest as text.
	if f.proof.row > 0 && f.swappable.row > 0 && !f.sound {
		return f.at(f.swappable.row, fmt.Errorf("%s is a date while %s is text, so the spreadsheet may have swapped day and month; if the dates are right, set %s",
			quote(f.swappable.text), f.proof, f.settingFor(f.way, f.proof.text)))
	}
	return nil
}

// settingFor spells the declaration that reads a cell in one way.
func (f *field) settingFor(w way, text string) string {
	if f.column.Type == typeNumber {
		return f.setting("decimal", strconv.Quote(string(decimalMarks[w])))
	}
	return f.setting("format", formatOf(text, w))
}

// conflict explains a cell that is only right in the way that has been ruled out.
func (f *field) conflict(c cell) error {
	if f.proof.row == 0 {
		return fmt.Errorf("%s does not fit %s", quote(c.text), f.settingFor(f.way, ""))
	}
	return fmt.Errorf("%s needs %s, but %s needs %s; write them alike", quote(c.text),
		f.settingFor(f.way.other(), string(c.text)), f.proof, f.settingFor(f.way, f.proof.text))
}

// misfit explains a cell that is right in neither way.
func (f *field) misfit(c cell, err error) error {
	text, format := string(c.text), f.column.format.text
	ifEmpty := "if it stands for no value, set " + f.setting("empty", quote(text))
	switch _, notSerial := appendSerialText(nil, c.text, false); {
	case errors.Is(err, errShortYear):
		return fmt.Errorf("%s %w; set its format, such as %s or %s", quote(text), err, f.settingFor(ways[0], text), f.settingFor(ways[1], text))
	case errors.Is(err, errNotDate) && format != "":
		return fmt.Errorf("%s %w of the format %s; %s", quote(text), err, format, ifEmpty)
	case errors.Is(err, errNotDate) && notSerial == nil:
		return fmt.Errorf("%s %w; if it is a spreadsheet's count of days, set %s", quote(text), err, f.setting("format", "serial"))
	case errors.Is(err, errNotDate):
		return fmt.Errorf("%s %w; mend it or set its format, as in %s; %s", quote(text), err, f.settingFor(f.way, ""), ifEmpty)
	case errors.Is(err, errNotNumber), errors.Is(err, errErrorValue):
		return fmt.Errorf("%s %w; %s", quote(text), err, ifEmpty)
	}
	return fmt.Errorf("%s %w", quote(text), err)
}
