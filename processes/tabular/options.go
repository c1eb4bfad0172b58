package tabular

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/baton/baton/processes/expression"
)

// Options are the fields of a process file that say how to read a table.
type Options struct {
	Sheet     string    `field:"sheet" doc:"The sheet of an xlsx file, by name; needed when several could be meant"`
	HeaderRow int       `field:"header_row" min:"1" doc:"The row that names the columns, counted from 1; found unless given"`
	Separator Separator `field:"separator" doc:"The character between cells, or tab; found unless given"`
	Encoding  Encoding  `field:"encoding" doc:"The encoding of text without a byte order mark, such as windows-1252; UTF-8 unless given"`
	Columns   Columns   `field:"columns" doc:"Columns that must be there, each with its type: text, number or date"`
	Totals    string    `field:"totals" enum:"skip,keep" doc:"What becomes of a totals row; it fails the fetch unless given"`
	ShortRows string    `field:"short_rows" enum:"fill" doc:"fill gives a row of text the empty cells that it lacks at its end; it fails the fetch unless given"`
}

// Separator is the character between cells. It is empty when it is to be found.
type Separator string

// UnmarshalText reads one character, or the word tab.
func (s *Separator) UnmarshalText(text []byte) error {
	*s = Separator(text)
	if strings.EqualFold(string(text), "tab") || *s == `\t` {
		*s = "\t"
	}
	if r, size := utf8.DecodeRuneInString(string(*s)); size != len(*s) || strings.ContainsRune("\"\r\n", r) || unicode.In(r, unicode.Letter, unicode.Digit) {
		return fmt.Errorf(`"separator" must be one character such as ";", or tab, not %q`, expression.Excerpt(string(text), 20))
	}
	return nil
}

// Encoding names a character encoding as the web does. It is empty for UTF-8.
type Encoding string

// UnmarshalText reads a name such as windows-1252, latin1 or shift_jis.
func (e *Encoding) UnmarshalText(text []byte) error {
	if _, err := htmlindex.Get(string(text)); err != nil && len(text) > 0 {
		return fmt.Errorf(`"encoding" must be a name such as utf-8, windows-1252, iso-8859-2, shift_jis or utf-16le, not %q`, expression.Excerpt(string(text), 40))
	}
	*e = Encoding(text)
	return nil
}
