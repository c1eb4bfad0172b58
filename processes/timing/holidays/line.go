package holidays

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/baton/baton/processes/tabular"
	"github.com/baton/baton/processes/timing"
)

const (
	ordinal = `(?:st|nd|rd|th|er)?`
	through = `(?:-|\.\.|to|until|till|through|bis)`
	// longestLine is in bytes.
	longestLine = 10_000
)

var (
	// spellings find what may be a date with its year. The first that a line has is the one that counts,
	// so the name in "2027-07-05 for 4 July 2027" is no second date.
	spellings = []*regexp.Regexp{
		regexp.MustCompile(`\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T ]00:00(?::00(?:\.0+)?)?Z?|[^\WT]*)|\d\d?(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)\d{4,}|\d{4}年\d\d?月\d\d?日)`),
		regexp.MustCompile(`(?i)\b\d\d?` + ordinal + `[-./ ]*(?:of |de )?\pL{3,}[-./, ]+(?:de )?\d{4}\b|\pL{3,}\.? \d\d?` + ordinal + `,? \d{4}\b`),
		regexp.MustCompile(`\b(?:19|20|21)\d{6}\b`),
	}
	everyYear = regexp.MustCompile(`\b\d\d-\d\d\b`)

	rangeMark = regexp.MustCompile(`(?i)^ *` + through + ` *(?:(?:mon|tue|wed|thu|fri|sat|sun)\pL*[.,]? *)?$`)
	// These find a day that leans on the date beside it, as in 24-31 December 2027, and would be lost.
	leansBefore = regexp.MustCompile(`(?i)\b\d\d?` + ordinal + `\.?(?: ?\pL+\.?)?(?: *(?:` + through + `|[/&+]|and|und) *|, +)(?:\pL+[.,]? +)?$`)
	leansAfter  = regexp.MustCompile(`(?i)^(?:[-/+]\d| +(?:to|until|till|through|bis|and|und|&) +\d| *[-+] *[\d./-]+ *(?:$|[,;\t]))`)
	yearAfter   = regexp.MustCompile(`^(?:[-/.]\d|\W*\d{4}\b)`)
	// zonedTime follows a date that may be another one where the holiday is kept.
	zonedTime = regexp.MustCompile(`^[T ]\d\d:[\d:.]+(?:Z| UTC)`)

	years     = regexp.MustCompile(`\b\d{4}(?:/\d\d)?\b`)
	openQuote = regexp.MustCompile(`(?:^|[,;\t|]) *"`)
	digit     = regexp.MustCompile(`\d`)
	separator = regexp.MustCompile(`[\s,]*[\t;|"][\s,;|"]*|\s*,[\s,]*`)

	plain = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ", "\ufeff", "", "\u200b", "", "\u2011", "-", "–", "-", "—", "-")

	errNoDate = errors.New("has no date with a year of four digits; write 2027-12-24, or 12-24 for every year")
)

// line is a line of text, or a row of a sheet with tabs between its cells.
type line struct {
	text    string
	number  int
	inSheet bool
}

// linesOf splits text. With quoted, a line goes on while a quote is open, as a row of a CSV file does.
func linesOf(text string, quoted bool) (lines []line) {
	text = plain.Replace(text)
	start, end, number, open := 0, 0, 1, false
	for part := range strings.Lines(text) {
		end += len(part)
		if quoted && strings.Count(part, `"`)%2 == 1 {
			open = !open && openQuote.MatchString(part)
		}
		if open && end < len(text) {
			continue
		}
		// Blank lines and comments are left out.
		if trimmed := strings.TrimSpace(text[start:end]); trimmed != "" && trimmed[0] != '#' {
			lines = append(lines, line{text: trimmed, number: number})
		}
		start, number = end, number+strings.Count(text[start:end], "\n")
	}
	return lines
}

func (l line) String() string {
	if l.inSheet {
		return fmt.Sprintf("row %d", l.number)
	}
	return fmt.Sprintf("line %d", l.number)
}

func (l line) refuse(err error) error { return fmt.Errorf("%s: %s %w", l, quote(l.text), err) }

func (l line) hasDate() bool {
	places, _ := findDates(plain.Replace(l.text))
	return places != nil
}

// findDates gives where the dates of a line start and end, and how they are to be written.
func findDates(text string) (places [][]int, layout string) {
	// Three are enough to know that there are too many.
	const enough = 3
	for _, spelling := range spellings {
		if places := spelling.FindAllStringIndex(text, enough); places != nil {
			return places, time.DateOnly
		}
	}
	places = everyYear.FindAllStringIndex(text, enough)
	if places == nil || digit.MatchString(text[:places[0][0]]) || yearAfter.MatchString(text[places[0][1]:]) {
		return nil, ""
	}
	return places, timing.YearlyLayout
}

// entry is a line with a date, which is then both first and last, or a range.
type entry struct {
	line
	first, last  spelt
	layout, name string
}

// spelt is a date with its two readings, of which one may be zero.
type spelt struct {
	text                 string
	dayFirst, monthFirst time.Time
}

func (l line) entry() (e entry, err error) {
	if len(l.text) > longestLine {
		return e, errors.New("is longer than the 10,000 characters that a line may have")
	}
	text := strings.TrimSpace(plain.Replace(l.text))
	places, layout := findDates(text)
	if places == nil {
		return e, errNoDate
	}
	first, last := places[0], places[len(places)-1]
	e = entry{line: l, layout: layout}
	if e.first, err = spell(text[first[0]:first[1]], layout); err != nil {
		return e, err
	}
	if e.last, err = spell(text[last[0]:last[1]], layout); err != nil {
		return e, err
	}
	before, after := text[:first[0]], text[last[1]:]
	switch {
	case len(places) > 2 || e.first.text != e.last.text && !rangeMark.MatchString(text[first[1]:last[0]]):
		return e, errors.New("has more than one date; put each on a line of its own, or write a range as 2027-12-24 to 2027-12-31")
	case leansBefore.MatchString(before) || leansAfter.MatchString(after):
		return e, errors.New("has a day without its month or year; write each date in full, as in 2027-12-24 to 2027-12-31")
	case zonedTime.MatchString(after):
		return e, errors.New("has a time in UTC, which may be on another day where you are; give the date alone")
	}
	if e.name = nameIn(after); e.name == "" {
		e.name = nameIn(before)
	}
	return e, nil
}

func spell(text, layout string) (spelt, error) {
	s := spelt{text: text}
	if layout == timing.YearlyLayout {
		// A leap year has every day.
		if s.dayFirst, s.monthFirst = tabular.Date("2000-" + text); s.dayFirst.IsZero() {
			return s, errors.New("has no such date; one for every year has its month first, as 12-24 has")
		}
	} else if s.dayFirst, s.monthFirst = tabular.Date(strings.TrimSuffix(text, "Z")); s.dayFirst.IsZero() && s.monthFirst.IsZero() {
		return s, fmt.Errorf("has %s, which is not a date", quote(text))
	}
	return s, nil
}

func nameIn(text string) string {
	return strings.Trim(separator.ReplaceAllString(text, ", "), " ,:#*•-")
}

// isAside reports whether a line without a date can be passed over: it is blank, a
// year as a heading or, above the first date, a title or the names of the columns.
func (l line) isAside(above bool) bool {
	rest := years.ReplaceAllString(plain.Replace(l.text), "")
	return !digit.MatchString(rest) && (above || nameIn(strings.TrimSpace(rest)) == "")
}
