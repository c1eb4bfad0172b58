package expression

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// code is a part of a date pattern: how Go's layouts spell it, what text it fits, and what it tells.
type code struct {
	layout, fits string
	tells        byte // the letter of its usual spelling
}

const (
	shortNumber = `\d{1,2}`
	fraction    = ".000"
	ordinalDay  = "2nd"
)

// Small letters for the day and the year are how Java, .NET and spreadsheets write them.
var codes = map[string]code{
	"YYYY": {"2006", `\d{4}`, 'Y'}, "yyyy": {"2006", `\d{4}`, 'Y'}, "YY": {"06", `\d\d`, 'Y'}, "yy": {"06", `\d\d`, 'Y'},
	"MMMM": {"January", `[a-z]{3,9}`, 'M'}, "MMM": {"Jan", `[a-z]{3}`, 'M'}, "MM": {"01", shortNumber, 'M'}, "M": {"1", shortNumber, 'M'},
	"DD": {"02", shortNumber, 'D'}, "dd": {"02", shortNumber, 'D'}, "D": {"2", shortNumber, 'D'}, "d": {"2", shortNumber, 'D'},
	"Do": {ordinalDay, `\d{1,2}(?:st|nd|rd|th)`, 'D'}, "dddd": {"Monday", `[a-z]{6,9}`, 'd'}, "ddd": {"Mon", `[a-z]{3}`, 'd'},
	"HH": {"15", shortNumber, 'H'}, "H": {"15", shortNumber, 'H'}, "hh": {"03", shortNumber, 'h'}, "h": {"3", shortNumber, 'h'},
	"mm": {"04", shortNumber, 'm'}, "ss": {"05", shortNumber, 's'}, "SSS": {fraction, `\d{3}`, 'S'},
	"A": {"PM", `[ap]m`, 'A'}, "a": {"pm", `[ap]m`, 'A'},
	"Z": {"Z07:00", `Z|[-+]\d\d:\d\d`, 'Z'}, "ZZ": {"-0700", `[-+]\d{4}`, 'Z'}, "z": {"MST", "", 'z'},
}

var (
	patternPiece = regexp.MustCompile(`(?s)\[[^]]*]|'[^']+'|Do|Y+|y+|M+|D+|d+|H+|h+|m+|s+|S+|Z+|.`)

	aPattern = named(`a pattern such as "DD/MM/YYYY"`, compileDatePattern)
)

// piece is a code or, when that is zero, text that stands for itself.
type piece struct {
	text string
	code
}

// datePattern is a compiled pattern such as DD/MM/YYYY.
type datePattern struct {
	source string
	pieces []piece
	// told holds each code's tells, in order.
	told   string
	reader *regexp.Regexp
}

func compileDatePattern(source string) (*datePattern, error) {
	p := &datePattern{source: source}
	err := p.split()
	if err == nil {
		err = p.likelySlip()
	}
	if err == nil {
		p.reader, err = regexp.Compile(p.expression())
	}
	if err != nil {
		return nil, fmt.Errorf("in the pattern %q, %w", Excerpt(source, 60), err)
	}
	return p, nil
}

func (p *datePattern) split() error {
	for _, text := range patternPiece.FindAllString(p.source, -1) {
		c, isCode := codes[text]
		switch first := text[0]; {
		case isCode:
			p.told += string(c.tells)
		case len(text) > 1 && (first == '[' || first == '\''):
			text = text[1 : len(text)-1]
		case first == '%' || first != 'T' && 'a' <= first|0x20 && first|0x20 <= 'z':
			return fmt.Errorf("%q means nothing; use YYYY, MM, DD, HH, mm and ss, and put words in [brackets]", text)
		}
		p.pieces = append(p.pieces, piece{text, c})
	}
	return nil
}

func (p *datePattern) tellsAny(letters string) bool { return strings.ContainsAny(p.told, letters) }

// likelySlip refuses patterns that would give a wrong date which looks right.
func (p *datePattern) likelySlip() error {
	switch {
	case p.told == "":
		return errors.New("nothing stands for a part of a date; write it like DD/MM/YYYY")
	case strings.Count(p.told, "m") > 1 || p.tellsAny("m") && !p.tellsAny("Hhs"):
		return errors.New("mm is the minute; write MM for the month")
	case strings.Contains(p.source, "H:M") || strings.Contains(p.source, "h:M"):
		return errors.New("MM is the month; write mm for the minute")
	case p.tellsAny("h") && !p.tellsAny("A"):
		return errors.New("hh is the hour from 1 to 12; add A for AM or PM, or write HH")
	}
	return nil
}

// expression captures the text of each code. DD also fits 1, unless another number touches it.
func (p *datePattern) expression() string {
	isNumber := func(i int) bool { return 0 <= i && i < len(p.pieces) && strings.HasPrefix(p.pieces[i].fits, `\d`) }
	var fits strings.Builder
	for i, piece := range p.pieces {
		switch {
		case piece.text == " ":
			fits.WriteString(`[\s\pZ]+`)
		case piece.tells == 0:
			fits.WriteString(regexp.QuoteMeta(piece.text))
		case piece.fits == shortNumber && (isNumber(i-1) || isNumber(i+1)):
			fits.WriteString(`(\d\d)`)
		default:
			fits.WriteString("(" + piece.fits + ")")
		}
	}
	return `(?i)^[\s\pZ]*` + fits.String() + `[\s\pZ]*$`
}

// format writes each code by itself, since Go's layouts cannot hold text such as "1" or "Mon".
func (p *datePattern) format(t time.Time) string {
	var out []byte
	for _, piece := range p.pieces {
		switch {
		case piece.tells == 0:
			out = append(out, piece.text...)
		case piece.layout == ordinalDay:
			out = append(out, humanize.Ordinal(t.Day())...)
		case piece.layout == fraction:
			out = append(out, t.Format(fraction)[1:]...)
		case piece.text == "H":
			out = fmt.Append(out, t.Hour())
		default:
			out = t.AppendFormat(out, piece.layout)
		}
	}
	return string(out)
}

func (p *datePattern) parse(text string) (moment, error) {
	switch {
	case !p.tellsAny("Y") || !p.tellsAny("M"):
		return moment{}, fmt.Errorf("the pattern %q needs a year and a month to read a date", Excerpt(p.source, 60))
	case p.tellsAny("z"):
		return moment{}, errors.New("a zone's short name, z, cannot be read, since many share one; put it in [brackets] and name the zone")
	}
	found := p.reader.FindStringSubmatch(text)
	if found == nil {
		return moment{}, fmt.Errorf("%q does not fit the pattern %q", Excerpt(text, 40), Excerpt(p.source, 60))
	}
	values, layout := found[1:], make([]string, 0, len(found))
	for _, piece := range p.pieces {
		if i := len(layout); piece.tells != 0 {
			layout = append(layout, "")
			layout[i], values[i] = piece.forGo(values[i])
		}
	}
	t, err := time.ParseInLocation(strings.Join(layout, "|"), strings.Join(values, "|"), time.UTC)
	switch {
	case err != nil || p.tellsAny("d") && p.tellsAny("D") && !slices.ContainsFunc(values, namesWeekdayOf(t)):
		return moment{}, fmt.Errorf("%q, read as %q, is a date or time that does not exist", Excerpt(text, 40), Excerpt(p.source, 60))
	case p.tellsAny("Z"):
		return moment{t, instant}, nil
	case p.tellsAny("Hh"):
		return moment{t, zoneless}, nil
	default:
		return moment{t.Truncate(day), dateOnly}, nil
	}
}

// namesWeekdayOf makes the check that package time leaves out.
func namesWeekdayOf(t time.Time) func(string) bool {
	return func(value string) bool { return strings.HasPrefix(value, strings.ToUpper(t.Format("Mon"))) }
}

// forGo spells a code and the text it fitted as package time reads them.
func (p piece) forGo(text string) (layout, value string) {
	text = strings.ToUpper(text)
	switch {
	case p.layout == ordinalDay:
		return "2", text[:strings.IndexFunc(text, func(r rune) bool { return r > '9' })]
	case p.layout == fraction:
		return fraction, "." + text
	case p.fits == shortNumber:
		return strings.TrimPrefix(p.layout, "0"), text
	case p.tells == 'A':
		return "PM", text
	default:
		return p.layout, text
	}
}
