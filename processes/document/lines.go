package document

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func (d *Document) skip(at int, chars string) int {
	return len(d.Text) - len(strings.TrimLeft(d.Text[at:], chars))
}

func (d *Document) lineStart(at int) int { return strings.LastIndexByte(d.Text[:at], '\n') + 1 }

func (d *Document) lineEnd(at int) int {
	if i := strings.IndexByte(d.Text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(d.Text)
}

// leads reports whether only spaces stand before a place on its line.
func (d *Document) leads(at int) bool {
	before := strings.TrimRight(d.Text[:at], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// margin is as many spaces as reach a place from the start of its line.
func (d *Document) margin(at int) string {
	return strings.Repeat(" ", utf8.RuneCountInString(d.Text[d.lineStart(at):at]))
}

// indent is the spaces that a place's line begins with.
func (d *Document) indent(at int) string {
	start := d.lineStart(at)
	return d.Text[start:d.skip(start, " \t")]
}

func (d *Document) commentsFrom(at int) []span {
	i, _ := slices.BinarySearchFunc(d.comments, at, func(comment span, at int) int { return comment.start - at })
	return d.comments[i:]
}

func (d *Document) commentsIn(s span) (texts []string) {
	for _, comment := range d.commentsFrom(s.start) {
		if !s.holds(comment.start) {
			break
		}
		texts = append(texts, d.Text[comment.start:comment.end])
	}
	return texts
}

// above returns where the comments begin that stand right above a part, in line with it.
func (d *Document) above(part *node) int {
	start := part.head
	for i := len(d.comments) - len(d.commentsFrom(start)) - 1; i >= 0 && d.leads(start); i-- {
		comment := d.comments[i]
		if comment.end+1 != d.lineStart(start) || !d.leads(comment.start) || d.margin(comment.start) != d.margin(part.head) {
			break
		}
		start = comment.start
	}
	return start
}

// airy reports whether a blank line stands between the first two parts of a block.
func (d *Document) airy(n *node) bool {
	return len(n.parts) > 1 && strings.Contains(d.Text[n.parts[0].end:n.parts[1].head], "\n\n")
}

// shift puts a margin before each line but the first.
func shift(text, margin string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n")
}

// asLines puts comments on lines of their own, ahead of whatever follows at a margin.
func asLines(comments []string, margin string) (text string) {
	for _, comment := range comments {
		text += comment + "\n" + margin
	}
	return text
}
