package document

import (
	"strings"

	"github.com/baton/baton/processes/definition"
)

// piece is a part to be added. One that comes from elsewhere in the file brings its own text.
type piece struct {
	value *definition.Value
	// block is an item with its dash and comments, and flow one that can stand between brackets.
	block, flow string
	comments    []string
}

func piecesOf(values []*definition.Value) []piece {
	pieces := make([]piece, len(values))
	for i, value := range values {
		pieces[i].value = value
	}
	return pieces
}

// lift takes up an item of a list, with its lines moved to the margin.
func (d *Document) lift(item *node) piece {
	p := piece{value: item.value}
	if item.inFlow() {
		p.flow, p.comments = d.Text[item.start:item.end], d.commentsIn(span{d.above(item), item.head})
		return p
	}
	whole := span{d.above(item), d.lineEnd(item.end)}
	p.block = strings.ReplaceAll(d.Text[whole.start:whole.end], "\n"+d.margin(item.head), "\n")
	p.comments = d.commentsIn(whole)
	return p
}

// replace writes another value in a node's place. The comments in it stay.
func (d *Document) replace(n *node, value *definition.Value) []splice {
	s := d.style
	if n.quoted && value.Is(definition.Text) && !strings.Contains(value.Text, "\n") {
		s.quote = d.Text[n.end-1]
	}
	if n.inFlow() {
		margin := d.indent(n.head)
		text := asLines(d.commentsIn(n.span), margin+"  ") + shift(s.flowIn(value, d.leads(n.head)), margin)
		if n.start == n.end || strings.HasPrefix(text, "#") {
			text = " " + text
		}
		return []splice{{n.span, text}}
	}
	text := s.after(value, n.name.end == 0)
	sameLine := n.start < n.end && !strings.Contains(d.Text[n.mark:n.end], "\n")
	if sameLine && !strings.Contains(text, "\n") {
		return []splice{{n.span, text[1:]}}
	}
	return []splice{d.rewrite(n, text)}
}

// rewrite puts text after a node's colon or dash. The first of its comments stays on that line, and the others go above the value's end.
func (d *Document) rewrite(n *node, text string) splice {
	whole := span{n.mark, d.lineEnd(n.end)}
	if comments := d.commentsIn(whole); comments != nil {
		first, rest, found := strings.Cut(text, "\n")
		if text = first + " " + comments[0]; found {
			text += "\n" + rest
		}
		for _, comment := range comments[1:] {
			text += "\n" + comment
		}
	}
	return splice{whole, shift(text, d.margin(n.head))}
}

func (d *Document) insert(n *node, index int, pieces ...piece) []splice {
	if n.inFlow() || n.isFlow() && (len(n.parts) > 0 || n.parent == nil) {
		return d.insertInFlow(n, index, pieces)
	}
	gap, texts := "\n", make([]string, len(pieces))
	if d.airy(n) && n.value.Is(definition.List) {
		gap = "\n\n"
	}
	for i, p := range pieces {
		switch {
		case p.block != "":
			texts[i] = p.block
		case p.flow != "":
			texts[i] = asLines(p.comments, "") + "- " + shift(p.flow, "  ")
		case n.value.Is(definition.Object):
			texts[i] = d.style.entry(p.value)
		case len(n.parts) > 0 && n.parts[0].isFlow():
			texts[i] = "- " + d.style.flow(p.value)
		default:
			texts[i] = "-" + d.style.after(p.value, true)
		}
	}
	text := strings.Join(texts, gap)
	if len(n.parts) == 0 {
		return d.clearing(n.span, []splice{d.rewrite(n, shift("\n"+text, "  "))})
	}
	margin := d.margin(n.parts[0].head)
	if index == 0 {
		at := d.above(n.parts[0])
		return []splice{{span{at, at}, shift(text, margin) + gap + margin}}
	}
	at := d.lineEnd(n.parts[index-1].end)
	return []splice{{span{at, at}, shift(gap+text, margin)}}
}

func (d *Document) insertInFlow(n *node, index int, pieces []piece) []splice {
	if !n.isFlow() {
		return nil
	}
	lined := len(n.parts) > 0 && d.leads(n.parts[len(n.parts)-1].head)
	gap, margin := " ", d.indent(n.open)+"  "
	if lined {
		margin = d.indent(n.parts[len(n.parts)-1].head)
		gap = "\n" + margin
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		if texts[i] = p.flow; p.flow == "" {
			texts[i] = shift(d.style.flowIn(p.value, lined), margin)
		}
		if n.value.Is(definition.Object) {
			texts[i] = d.style.name(p.value.Name, true) + ": " + texts[i]
		}
		if p.comments != nil && !lined {
			texts[i] = "\n" + margin + asLines(p.comments, margin) + texts[i]
		} else {
			texts[i] = asLines(p.comments, margin) + texts[i]
		}
	}
	text := strings.Join(texts, ","+gap)
	switch {
	case len(n.parts) == 0:
		return []splice{{span{n.open, n.open}, text}}
	case index < len(n.parts):
		at := d.above(n.parts[index])
		return []splice{{span{at, at}, text + "," + gap}}
	}
	// A comment at the end of the last line stays with the part before it.
	end := n.parts[index-1].end
	if rest := d.skip(end, " \t,"); lined && d.Text[rest] == '#' {
		tail := d.Text[end:d.lineEnd(end)]
		if !strings.Contains(d.Text[end:rest], ",") {
			tail = "," + tail
		}
		return []splice{{span{end, d.lineEnd(end)}, tail + gap + text}}
	}
	return []splice{{span{end, end}, "," + gap + text}}
}

// remove takes out parts. An item's comments go with it. Those of a name stay, since a field is often emptied only to be typed afresh.
func (d *Document) remove(n *node, from, to int) []splice {
	if n.isFlow() {
		return d.removeInFlow(n, from, to)
	}
	first, isList := n.parts[from], n.value.Is(definition.List)
	if to-from == len(n.parts) && n.parent != nil {
		if isList {
			return []splice{{span{n.mark, d.lineEnd(n.end)}, " []"}}
		}
		return d.replace(n, &definition.Value{Shape: definition.Object})
	}
	gone := span{first.head, d.lineEnd(n.parts[to-1].end)}
	if isList {
		gone.start = d.above(first)
	} else if comments := d.commentsIn(gone); comments != nil {
		return []splice{{gone, strings.Join(comments, "\n"+d.margin(first.head))}}
	}
	if from == 0 {
		return []splice{{span{gone.start, d.skip(gone.end, blanks)}, ""}}
	}
	gone.start = d.lineStart(gone.start) - 1
	if d.Text[gone.start-1] == '\n' && (isList || strings.HasPrefix(d.Text[gone.end:], "\n\n")) {
		gone.start--
	}
	return []splice{{gone, ""}}
}

func (d *Document) removeInFlow(n *node, from, to int) []splice {
	gone, isList := span{n.parts[from].head, n.parts[to-1].end}, n.value.Is(definition.List)
	if isList {
		gone.start = d.above(n.parts[from])
	}
	switch {
	case to < len(n.parts):
		gone.end = d.above(n.parts[to])
	case from > 0:
		gone.start = n.parts[from-1].end
	default:
		gone = span{n.open, n.end - 1}
	}
	comments := d.commentsIn(gone)
	if isList {
		comments = append(d.commentsIn(span{gone.start, max(gone.start, d.above(n.parts[from]))}), d.commentsIn(span{n.parts[to-1].end, gone.end})...)
	}
	text := asLines(comments, d.indent(n.parts[from].head)+" ")
	if text != "" && !d.leads(gone.start) {
		text = " " + text
	}
	return []splice{{gone, text}}
}
