package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Markdown writes the report as CommonMark, in which no text of a user's becomes markup.
func (r Report) Markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\n\n%s, %s\n", plain(r.Title), code(r.Name), plain(strings.ToLower(r.Standing)))
	for _, paragraph := range blankLines.Split(r.Description, -1) {
		if text := plain(paragraph); text != "" {
			fmt.Fprintf(&out, "\n%s\n", text)
		}
	}
	for _, section := range r.Sections {
		fmt.Fprintf(&out, "\n## %s\n", plain(section.Title))
		for _, line := range section.Lines {
			fmt.Fprintf(&out, "\n%s\n", plain(line))
		}
		writeSettings(&out, section.Settings)
		for _, part := range section.Parts {
			fmt.Fprintf(&out, "\n### %s\n", inLine(part.Title))
			if part.Summary != "" {
				fmt.Fprintf(&out, "\n%s\n", plain(part.Summary))
			}
			writeSettings(&out, part.Settings)
		}
	}
	return out.Bytes()
}

func writeSettings(out *bytes.Buffer, settings []Setting) {
	if len(settings) > 0 {
		out.WriteByte('\n')
	}
	for _, s := range settings {
		remark := s.Doc
		if s.Default {
			remark = strings.TrimSpace("(the default) " + remark)
		}
		if remark != "" {
			remark = " — " + inLine(remark)
		}
		lines := lineEnd.Split(strings.TrimRight(s.Value, "\r\n"), -1)
		if len(lines) == 1 {
			fmt.Fprintf(out, "- %s: %s%s\n", code(s.Name), code(lines[0]), remark)
			continue
		}
		fence := fenceFor(s.Value, 3)
		fmt.Fprintf(out, "- %s%s\n  %s\n", code(s.Name), remark, fence)
		for _, line := range lines {
			fmt.Fprintf(out, "  %s\n", printable(line))
		}
		fmt.Fprintf(out, "  %s\n", fence)
	}
}

var (
	lineEnd    = regexp.MustCompile(`\r\n?|\n`)
	blankLines = regexp.MustCompile(`\n\s*\n`)
	backticks  = regexp.MustCompile("`+")
	// markup is what means something anywhere in a line, bar an _ within a word. An address would become a link.
	markup = regexp.MustCompile("[\\\\`*\\[\\]<>&#|~$@{]|\\b_+|_+\\b|://|(?i:www)\\.")
	// opening is what means something at the start of one.
	opening = regexp.MustCompile(`^(\d*)([-+=.):])`)
)

// inLine makes text that stays text, on one line.
func inLine(text string) string {
	return markup.ReplaceAllStringFunc(strings.Join(strings.Fields(printable(text)), " "), func(found string) string {
		var escaped strings.Builder
		for _, r := range found {
			if !unicode.IsLetter(r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}

// plain is inLine for text that starts a line.
func plain(text string) string { return opening.ReplaceAllString(inLine(text), `$1\$2`) }

// printable keeps what would steer a terminal, or end a line, out of the file.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

func code(text string) string {
	text = printable(text)
	fence := fenceFor(text, 1)
	switch {
	case text == "":
		text = `""`
	case strings.Trim(text, " `") != text:
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor gives more backticks than any run of them in text.
func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
