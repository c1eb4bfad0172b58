package expression

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Markup is a table in two forms. Only table() makes one, and it escapes every
// cell, so HTML may go into a page as it is. Everywhere else it reads as Text.
type Markup struct{ HTML, Text string }

// Mail clients drop style sheets, so each cell carries its own style. Colours
// are inherited, to suit a dark theme too.
const (
	tableStyle   = `cellpadding="6" cellspacing="0" style="border-collapse:collapse;font-family:Arial,sans-serif;font-size:14px"`
	headingStyle = "border-bottom:2px solid #999"
	cellStyle    = "border-bottom:1px solid #ddd"
	// maxColumnWidth keeps one long cell from widening every line of the text.
	maxColumnWidth = 60
)

// amountForm also fits numbers that are text: 1,234.50, -€5, 1 234,50 kr, CHF 12.00, (3.00), 19%.
var amountForm = regexp.MustCompile(`^[-−(]?([A-Z]{0,3}\p{Sc}\pZ?|\pL{1,4}\.?\pZ)?[-−+]?\d[\d.,'’\pZ]*(\pL{0,4}\.?|[A-Z]{0,3}\p{Sc}|%)\)?$`)

func markup(columns []column) Markup {
	if len(columns) == 0 {
		return Markup{}
	}
	right := make([]bool, len(columns))
	for i, c := range columns {
		right[i] = c.holdsAmounts()
	}
	return Markup{HTML: htmlTable(columns, right), Text: textTable(columns, right)}
}

func (c column) holdsAmounts() bool {
	return slices.ContainsFunc(c.cells, func(cell string) bool { return cell != "" }) &&
		!slices.ContainsFunc(c.cells, func(cell string) bool { return cell != "" && !amountForm.MatchString(cell) })
}

func htmlTable(columns []column, right []bool) string {
	var out strings.Builder
	row := func(tag, style string, text func(column) string) {
		out.WriteString("<tr>")
		for i, c := range columns {
			align := "left"
			if right[i] {
				align = "right"
			}
			content := strings.ReplaceAll(html.EscapeString(text(c)), "\n", "<br>")
			out.WriteString("<" + tag + ` style="text-align:` + align + ";" + style + `">` + content + "</" + tag + ">")
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("<table " + tableStyle + ">\n")
	row("th", headingStyle, func(c column) string { return c.heading })
	for i := range columns[0].cells {
		row("td", cellStyle, func(c column) string { return c.cells[i] })
	}
	out.WriteString("</table>")
	return out.String()
}

func textTable(columns []column, right []bool) string {
	padded := make([][]string, len(columns))
	for i, c := range columns {
		padded[i] = c.lines(right[i])
	}
	lines, cells := make([]string, len(padded[0])), make([]string, len(columns))
	for line := range lines {
		for i := range cells {
			cells[i] = padded[i][line]
		}
		lines[line] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return strings.Join(lines, "\n")
}

// lines gives the heading, a rule and the cells, each on one line and of one width.
func (c column) lines(right bool) []string {
	lines := append([]string{c.heading, ""}, c.cells...)
	width := 1
	for i, line := range lines {
		lines[i] = Excerpt(line, len(line))
		width = min(max(width, uniseg.StringWidth(lines[i])), maxColumnWidth)
	}
	lines[1] = strings.Repeat("-", width)
	for i, line := range lines {
		gap := strings.Repeat(" ", max(0, width-uniseg.StringWidth(line)))
		if lines[i] = line + gap; right {
			lines[i] = gap + line
		}
	}
	return lines
}
