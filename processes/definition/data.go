package definition

import (
	"strings"

	"github.com/baton/baton/processes/expression"
)

// appendJSON writes n as compact JSON with its keys in the order of the file.
func (d *decoder) appendJSON(out []byte, n *node) []byte {
	var err error
	switch n.shape {
	case list:
		out = append(out, '[')
		for i, item := range n.items {
			out = d.appendJSON(separate(out, i), item)
		}
		return append(out, ']')
	case object:
		out = append(out, '{')
		for i, e := range n.entries {
			out = d.appendJSON(separate(out, i), &node{text: e.key.text, quoted: true})
			out = d.appendJSON(append(out, ':'), e.value)
		}
		return append(out, '}')
	default:
		out, err = expression.AppendJSON(out, d.scalarData(n))
		d.check(n, err)
		return out
	}
}

func separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

func (d *decoder) objectData(n *node) map[string]any {
	v, err := expression.Decode(d.appendJSON(nil, n))
	d.check(n, err)
	data, _ := v.(map[string]any)
	return data
}

func (d *decoder) scalarData(n *node) any {
	v, err := n.scalarData()
	d.check(n, err)
	return v
}

func (d *decoder) tree(n *node) expression.Tree {
	switch n.shape {
	case list:
		items := make([]expression.Tree, len(n.items))
		for i, item := range n.items {
			items[i] = d.tree(item)
		}
		return expression.List(items)
	case object:
		return d.treeFields(n).Tree()
	default:
		v := d.scalarData(n)
		text, ok := v.(string)
		if !ok {
			return expression.Literal(v)
		}
		template, err := expression.ParseTemplate(text)
		d.check(n, err)
		return template.Tree()
	}
}

func (d *decoder) treeFields(n *node) expression.Fields {
	fields := make(expression.Fields, len(n.entries))
	for i, e := range n.entries {
		if strings.Contains(e.key.text, "{{") {
			d.add(e.key.place, "a name cannot hold {{ }}; only values can")
		}
		fields[i] = expression.Field{Name: e.key.text, Value: d.tree(e.value)}
	}
	return fields
}
