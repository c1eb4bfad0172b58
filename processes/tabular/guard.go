package tabular

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

var negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// isFormula reports whether a spreadsheet could take the text of a CSV cell for a formula.
func isFormula(text string) bool {
	for i, r := range text {
		switch {
		case i == 0 && (r == '\t' || r == '\r' || r == '\n'):
			return true
		case r > ' ' && r < unicode.MaxASCII, unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S):
			return strings.ContainsRune("=+-@＝＋－＠", r) && !negativeNumber.MatchString(text)
		}
	}
	return false
}

// guard puts an apostrophe before a formula, which makes it text. One that has
// apostrophes already gets another, so that unguard gives back the same.
func guard(text string) string {
	if isFormula(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

// unguard removes what a CSV cell has only to stay text in a spreadsheet: guard's apostrophe, or the formula in ="004210".
func unguard(text []byte) []byte {
	switch {
	case len(text) < 2:
	case text[0] == '\'' && isFormula(string(bytes.TrimLeft(text, "'"))):
		return bytes.TrimSpace(text[1:])
	case text[0] == '=' && text[1] == '"' && bytes.IndexByte(text[2:], '"') == len(text)-3 && len(text) > 2:
		return bytes.TrimSpace(text[2 : len(text)-1])
	}
	return text
}
