package document

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"github.com/baton/baton/processes/definition"
)

// style is how new values are written. Lines after the first come without the margin of the name or dash that they follow.
type style struct {
	json bool
	// cautious puts all text in double quotes, which reads the same anywhere.
	cautious bool
	// quote is the one that the replaced text had, or 0.
	quote byte
}

var (
	// plainText needs no quotes in any YAML reader, unless it has one of needsQuotes.
	plainText   = regexp.MustCompile(`^([\pL_/(][\pL\pN -~]*|\d+(ms|[smhd]))$`)
	needsQuotes = regexp.MustCompile(`(?i): |:$| #| $|\{\{|^(y|n|yes|no|on|off)$`)
)

func printable(text, also string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune(also, r) })
}

func (s style) text(text string, inFlow bool) string {
	switch plain := plainText.MatchString(text) && !needsQuotes.MatchString(text) && !definition.IsLiteral(text); {
	case s.json || s.cautious || s.quote == '"' || !printable(text, ""):
	case plain && s.quote == 0 && (!inFlow || !strings.ContainsAny(text, `,[]{}:?#"'`)):
		return text
	case s.quote == '\'' || strings.ContainsAny(text, `"\`):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return (&definition.Value{Text: text}).JSON()
}

func (s style) name(name string, inFlow bool) string {
	s.quote = 0
	return s.text(name, inFlow)
}

func (s style) flow(v *definition.Value) string {
	switch v.Shape {
	case definition.Text:
		return s.text(v.Text, true)
	case definition.Literal:
		return v.Text
	}
	parts := make([]string, len(v.Parts))
	for i, part := range v.Parts {
		if parts[i] = s.flow(part); v.Shape == definition.Object {
			parts[i] = s.name(part.Name, true) + ": " + parts[i]
		}
	}
	if v.Shape == definition.List {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// flowIn is flow, spread over lines in a JSON file whose parts have a line each.
func (s style) flowIn(v *definition.Value, lined bool) string {
	var spread bytes.Buffer
	if s.json && lined && json.Indent(&spread, []byte(s.flow(v)), "", "  ") == nil {
		return spread.String()
	}
	return s.flow(v)
}

func (s style) entry(v *definition.Value) string {
	return s.name(v.Name, false) + ":" + s.after(v, false)
}

// after writes a value as it follows a colon or a dash.
func (s style) after(v *definition.Value, dash bool) string {
	if v.Shape == definition.Text {
		return " " + s.lines(v.Text)
	}
	if len(v.Parts) == 0 {
		return " " + s.flow(v)
	}
	parts := make([]string, len(v.Parts))
	for i, part := range v.Parts {
		if v.Shape == definition.Object {
			parts[i] = s.entry(part)
		} else {
			parts[i] = "-" + s.after(part, true)
		}
	}
	if dash {
		return " " + shift(strings.Join(parts, "\n"), "  ")
	}
	return shift("\n"+strings.Join(parts, "\n"), "  ")
}

// lines writes text of several lines as a block, if that keeps it exactly.
func (s style) lines(text string) string {
	body, header := strings.TrimSuffix(text, "\n"), "|"
	if body == text {
		header = "|-"
	}
	if s.cautious || !strings.Contains(text, "\n") || !printable(text, "\n") || body == "" || strings.Trim(body, blanks) != body || strings.Contains(body, " \n") {
		return s.text(text, false)
	}
	return shift(header+"\n"+body, "  ")
}
