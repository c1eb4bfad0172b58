package explore

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/expression"
)

// Type is what a cell holds.
type Type string

// The types. Missing is that of a field that a row lacks, and Mixed that of a column whose values differ in type.
const (
	Missing Type = ""
	Null    Type = "null"
	Boolean Type = "boolean"
	Number  Type = "number"
	Date    Type = "date"
	Time    Type = "time"
	Text    Type = "text"
	List    Type = "list"
	Object  Type = "object"
	Mixed   Type = "mixed"
)

// Cell is one value. Text is that of a date, a time or text, and otherwise the value as JSON, with every digit.
type Cell struct {
	Type Type
	Text string
}

func textCell(text string) Cell {
	if len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-' {
		if _, ok := instantOf(text); ok && len(text) == len(time.DateOnly) {
			return Cell{Date, text}
		} else if ok {
			return Cell{Time, text}
		}
	}
	return Cell{Text, text}
}

func instantOf(text string) (time.Time, bool) {
	layout := time.RFC3339
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	at, err := time.Parse(layout, text)
	return at, err == nil
}

// Empty reports whether the cell is missing, null or text of nothing.
func (c Cell) Empty() bool { return c.Type == Null || c.Text == "" }

// Quoted reports whether the value is text in JSON.
func (c Cell) Quoted() bool { return c.Type == Text || c.Type == Date || c.Type == Time }

// JSON is the value as it was stored.
func (c Cell) JSON() []byte {
	if !c.Quoted() {
		return []byte(c.Text)
	}
	quoted, _ := expression.Encode(c.Text) // text cannot fail
	return quoted
}

// rank orders the families of values. Empty ones come first and odd ones last, so either sort brings trouble to the top.
type rank int

const (
	emptyRank rank = iota
	numberRank
	timeRank
	textRank
)

// orderBytes is how much of a text decides its order, so that a cursor can hold it.
const orderBytes = 200

// measure is a cell, made ready to compare. Text that spells a number, as a CSV file's does, counts as that number.
type measure struct {
	rank rank
	// rough tells most numbers apart without the cost of a decimal.
	rough float64
	at    time.Time
	text  string
}

func measureOf(c Cell) measure {
	switch {
	case c.Empty():
		return measure{}
	case c.Type == Date || c.Type == Time:
		at, _ := instantOf(c.Text)
		return measure{rank: timeRank, at: at, text: c.Text}
	case len(c.Text) <= orderBytes && strings.Trim(c.Text, "0123456789+-.eE") == "":
		if rough, err := strconv.ParseFloat(c.Text, 64); err == nil {
			return measure{rank: numberRank, rough: rough, text: c.Text}
		}
	}
	return measure{rank: textRank, text: strings.ToLower(strings.ToValidUTF8(c.Text[:min(len(c.Text), orderBytes)], ""))}
}

func (a measure) compare(b measure) int {
	switch {
	case a.rank != b.rank || a.text == b.text:
		return cmp.Compare(a.rank, b.rank)
	case a.rank == timeRank:
		return a.at.Compare(b.at)
	case a.rank == textRank:
		return strings.Compare(a.text, b.text)
	case a.rough != b.rough:
		return cmp.Compare(a.rough, b.rough)
	}
	return a.exact().Cmp(b.exact())
}

// exact is zero for a number too small for a decimal.
func (a measure) exact() decimal.Decimal {
	number, _ := expression.ParseNumber(a.text)
	return number
}
