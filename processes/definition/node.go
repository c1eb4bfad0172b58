package definition

import (
	"regexp"
	"slices"
	"strings"

	"github.com/baton/baton/processes/expression"
)

type shape int

const (
	scalar shape = iota
	list
	object
)

// node is a value in the file, with aliases and merges resolved.
type node struct {
	place
	shape shape
	// text is a scalar as written; quoted keeps it from being read as a number, true, false or null.
	text    string
	quoted  bool
	items   []*node
	entries []entry
	// size and depth count what aliases bring in.
	size, depth int
}

type entry struct{ key, value *node }

// numberForm leaves out 004210, +4930, 0x1F and 1_000, which are codes more often than numbers.
var numberForm = regexp.MustCompile(`^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d+)?$`)

var words = map[string]any{
	"": nil, "~": nil, "null": nil, "Null": nil, "NULL": nil,
	"true": true, "True": true, "TRUE": true, "false": false, "False": false, "FALSE": false,
}

func (n *node) isNull() bool {
	v, isWord := words[n.text]
	return n.shape == scalar && !n.quoted && isWord && v == nil
}

// scalarData gives a scalar as users' data.
func (n *node) scalarData() (any, error) {
	if n.quoted {
		return n.text, nil
	}
	if v, ok := words[n.text]; ok {
		return v, nil
	}
	if numberForm.MatchString(n.text) {
		return expression.ParseNumber(n.text)
	}
	return n.text, nil
}

func (n *node) get(name string) *node {
	for _, e := range n.entries {
		if e.key.text == name {
			return e.value
		}
	}
	return nil
}

func (n *node) mentions(text string) bool {
	return strings.Contains(strings.ToLower(n.text), text) ||
		slices.ContainsFunc(n.items, func(item *node) bool { return item.mentions(text) }) ||
		slices.ContainsFunc(n.entries, func(e entry) bool { return e.value.mentions(text) })
}

func (n *node) describe() string {
	switch {
	case n.shape == list:
		return "a list"
	case n.shape == object:
		return "names with values"
	case n.isNull():
		return "empty"
	default:
		return `"` + expression.Excerpt(n.text, 40) + `"`
	}
}
