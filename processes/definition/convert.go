package definition

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// maxExpanded bounds the file with its aliases written out, counting a byte for each value besides its text.
const maxExpanded = 2 * MaxSize

// converter turns the YAML library's tree into nodes.
type converter struct {
	*report
	anchors   map[string]*node
	abandoned bool
}

func (c *converter) convert(source ast.Node) *node {
	if source == nil {
		return &node{}
	}
	n := &node{place: placeOf(source.GetToken()), size: 1}
	switch source := source.(type) {
	case *ast.AnchorNode:
		n = c.convert(source.Value)
		c.anchors[source.Name.GetToken().Value] = n
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if target, ok := c.anchors[name]; ok {
			return target
		}
		c.add(n.place, "no &%s stands before this alias; put quotes around text that starts with *", name)
	case *ast.TagNode:
		tagged := *c.convert(source.Value)
		if source.Start.Value != "!!str" || tagged.shape != scalar {
			c.add(n.place, "YAML reads %s as a tag; put quotes around a value that starts with !", source.Start.Value)
			c.abandoned = true
		}
		tagged.quoted = true
		return &tagged
	case *ast.MappingKeyNode:
		return c.convert(source.Value)
	case *ast.MappingValueNode:
		c.object(n, source)
	case *ast.MappingNode:
		c.object(n, source.Values...)
		if !source.IsFlowStyle && len(source.Values) > 0 {
			n.place = placeOf(source.Values[0].Key.GetToken())
		}
	case *ast.SequenceNode:
		n.shape = list
		for _, item := range source.Values {
			n.items = append(n.items, c.child(n, item))
		}
	case *ast.LiteralNode:
		n.text, n.quoted = source.Value.Value, true
	default:
		t := source.GetToken()
		n.quoted = t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
		if t.Type != token.ImplicitNullType {
			n.text = t.Value
		}
	}
	return n
}

// child converts a part of parent, and holds parent within the limits.
func (c *converter) child(parent *node, source ast.Node) *node {
	n := c.convert(source)
	if c.abandoned {
		return &node{}
	}
	parent.size += n.size + len(n.text)
	parent.depth = max(parent.depth, n.depth+1)
	switch {
	case parent.size > maxExpanded:
		c.add(parent.place, "aliases make the file larger than the limit of 2 MiB")
		c.abandoned = true
	case parent.depth > maxDepth:
		c.add(parent.place, tooDeep, maxDepth)
		c.abandoned = true
	}
	return n
}

func (c *converter) object(n *node, pairs ...*ast.MappingValueNode) {
	n.shape = object
	seen := map[string]*node{}
	var merged []entry
	for _, pair := range pairs {
		key, value := c.child(n, pair.Key), c.child(n, pair.Value)
		switch {
		case c.abandoned:
			return
		case pair.Key.IsMergeKey():
			merged = append(merged, c.mergeable(value)...)
		case key.shape != scalar:
			c.add(key.place, "a name must be text, not %s", key.describe())
		case seen[key.text] != nil:
			c.add(key.place, "%q is given twice; the first is on line %d", key.text, seen[key.text].line)
		default:
			seen[key.text] = key
			n.entries = append(n.entries, entry{key, value})
		}
	}
	for _, e := range merged {
		if seen[e.key.text] == nil {
			seen[e.key.text] = e.key
			n.entries = append(n.entries, e)
		}
	}
}

func (c *converter) mergeable(n *node) (entries []entry) {
	if n.shape == scalar {
		c.add(n.place, "<< needs names with values to merge, not %s", n.describe())
	}
	for _, item := range n.items {
		entries = append(entries, c.mergeable(item)...)
	}
	return append(entries, n.entries...)
}
