package document

import (
	"slices"

	"github.com/baton/baton/processes/definition"
)

// compare returns the splices that bring a node nearer to a value.
func (d *Document) compare(n *node, want *definition.Value) []splice {
	switch {
	case n.value.Equal(want):
		return nil
	case n.anchor != nil || n.value.Shape != want.Shape || want.IsSingle() || len(want.Parts) == 0:
		return d.clearing(n.span, d.replace(n, want))
	case want.Shape == definition.List:
		return d.compareLists(n, want)
	default:
		return d.compareObjects(n, want)
	}
}

// clearing returns splices that take a span out, unless the aliases of its anchors must be written out first.
func (d *Document) clearing(gone span, splices []splice) []splice {
	if released := d.release(gone, false); released != nil {
		return released
	}
	return splices
}

// release writes out the aliases of a span's anchors and, if both, the aliases in it of other anchors.
// A merge is taken out instead, which leaves its names to be added.
func (d *Document) release(s span, both bool) (splices []splice) {
	for _, alias := range d.aliases {
		if inside := s.holds(alias.start); inside == s.holds(alias.anchor.start) || inside && !both {
			continue
		}
		n := alias
		for n.value == nil && n.parent.value == nil {
			n = n.parent
		}
		if n.value == nil {
			splices = append(splices, d.remove(n.parent, n.index, n.index+1)...)
		} else {
			splices = append(splices, d.replace(n, n.value)...)
		}
	}
	return splices
}

func (d *Document) removing(n *node, from, to int) []splice {
	return d.clearing(span{n.parts[from].head, n.parts[to-1].end}, d.remove(n, from, to))
}

func (d *Document) compareLists(n *node, want *definition.Value) (splices []splice) {
	have, wanted := n.value.Parts, want.Parts
	if len(have) == len(wanted) {
		for i, part := range n.parts {
			splices = append(splices, d.compare(part, wanted[i])...)
		}
		return splices
	}
	// What is the same at either end stays, so a comment keeps to its item.
	shared, head, tail := min(len(have), len(wanted)), 0, 0
	for head < shared && have[head].Equal(wanted[head]) {
		head++
	}
	for head+tail < shared && have[len(have)-1-tail].Equal(wanted[len(wanted)-1-tail]) {
		tail++
	}
	if len(have) > shared {
		return d.removing(n, shared-tail, len(have)-tail)
	}
	return d.insert(n, shared-tail, piecesOf(wanted[shared-tail:len(wanted)-tail])...)
}

func (d *Document) compareObjects(n *node, want *definition.Value) (splices []splice) {
	have, wanted := byName(n.value), byName(want)
	isNew := func(part *definition.Value) bool { return have[part.Name] == nil }
	if i := slices.IndexFunc(want.Parts, isNew); i >= 0 {
		if len(have) == len(wanted) && wanted[n.value.Parts[i].Name] == nil && n.merges == 0 {
			return []splice{{n.parts[i].name, d.style.name(want.Parts[i].Name, n.isFlow())}}
		}
		end, index := i+1, 0
		for end < len(want.Parts) && isNew(want.Parts[end]) {
			end++
		}
		if i > 0 {
			index = len(n.parts)
			if before := n.holding(have[want.Parts[i-1].Name]); before != nil {
				index = before.index + 1
			}
		}
		return d.insert(n, index, piecesOf(want.Parts[i:end])...)
	}
	for i, part := range n.parts {
		if !part.merge && wanted[part.value.Name] == nil {
			end := i + 1
			for end < len(n.parts) && !n.parts[end].merge && wanted[n.parts[end].value.Name] == nil {
				end++
			}
			return d.removing(n, i, end)
		}
	}
	for _, merged := range n.value.Parts[len(n.parts)-n.merges:] {
		switch override := wanted[merged.Name]; {
		case override == nil:
			i := slices.IndexFunc(n.parts, func(part *node) bool { return part.merge })
			return d.removing(n, i, i+1)
		case !override.Equal(merged):
			return d.insert(n, len(n.parts), piece{value: override})
		}
	}
	for _, part := range n.parts {
		if !part.merge {
			splices = append(splices, d.compare(part, wanted[part.value.Name])...)
		}
	}
	return splices
}

func byName(object *definition.Value) map[string]*definition.Value {
	parts := make(map[string]*definition.Value, len(object.Parts))
	for _, part := range object.Parts {
		parts[part.Name] = part
	}
	return parts
}
