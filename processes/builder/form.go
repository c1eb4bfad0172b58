package builder

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/processes/definition"
)

// Widget is how a field is filled in.
type Widget string

// The widgets.
const (
	Line   Widget = "line"
	Check  Widget = "check"
	Select Widget = "select"
	Checks Widget = "checks"
	Pairs  Widget = "pairs"
	Items  Widget = "items"
	Grid   Widget = "grid"
	Group  Widget = "group"
	Groups Widget = "groups"
)

// Control is one field of a tile's form. Its inputs are named by its path.
type Control struct {
	definition.Spec
	Widget Widget
	Path   definition.Path
	Value  *definition.Value
	Entry
	Controls []Control
}

// Entry is what a control's inputs hold.
type Entry struct {
	// Text is the one value: "true" for a ticked box, and for Pairs what stands in place of the rows.
	Text string
	Rows []Row
}

// Row is a name with its value, or an item.
type Row struct{ Name, Text string }

// Form returns a tile's controls: those of its kind as one, if it has a kind, then its own.
func (t Tile) Form() (controls []Control) {
	for _, spec := range t.fields() {
		controls = append(controls, controlOf(spec, t.Path.To(spec.Name), t.Value.At(spec.Name)))
	}
	return controls
}

func (t Tile) fields() (fields []definition.Spec) {
	if t.Kind.Name != "" {
		fields = append(fields, t.Kind)
	}
	for _, field := range t.Spec.Fields {
		elsewhere := t.At == Process && (field.Name == "name" || field.Name == Source || slices.Contains(Stages(), field.Name))
		if !elsewhere && (field.Name != "always" || t.Stage == After || t.Value.At("always") != nil) {
			fields = append(fields, field)
		}
	}
	return fields
}

// FitsGrid reports whether each item of a list is a record with fields.
func FitsGrid(list *definition.Value) bool {
	return !slices.ContainsFunc(list.All(), func(item *definition.Value) bool { return !item.Is(definition.Object) || len(item.Parts) == 0 })
}

func widgetOf(spec definition.Spec, v *definition.Value) Widget {
	switch {
	case spec.Type == definition.TypeBool && !spec.Optional:
		return Check
	case spec.Type == definition.TypeBool || spec.Choices != nil && spec.Item == nil || spec.Connects != "" || spec.Runs:
		return Select
	case spec.Type == definition.TypeGroup:
		return Group
	case spec.Type == definition.TypeNames || spec.Type == definition.TypeTree:
		return Pairs
	case spec.Type != definition.TypeList:
		return Line
	case spec.Item.Type == definition.TypeGroup:
		return Groups
	case spec.Choices != nil:
		return Checks
	case spec.Item.Type == definition.TypeData && FitsGrid(v):
		return Grid
	default:
		return Items
	}
}

func controlOf(spec definition.Spec, path definition.Path, v *definition.Value) Control {
	c := Control{Spec: spec, Widget: widgetOf(spec, v), Path: path, Value: v}
	switch {
	case c.Widget == Group:
		if spec.Optional && !v.IsNull() {
			c.Text = "true"
		}
		for _, field := range spec.Fields {
			c.Controls = append(c.Controls, controlOf(field, path.To(field.Name), c.long().At(field.Name)))
		}
	case c.Widget == Groups:
		for i := range len(v.All()) + 1 {
			c.Controls = append(c.Controls, c.slot(i))
		}
	case v.IsNull():
	case c.Widget == Check:
		if strings.EqualFold(v.Text, "true") {
			c.Text = "true"
		}
	case c.Widget == Grid:
		c.Text = v.JSON()
	case c.Widget == Pairs && v.Is(definition.Object), c.Widget != Pairs && c.Item != nil:
		for _, part := range c.parts() {
			c.Rows = append(c.Rows, Row{part.Name, show(part, c.ItemSpec())})
		}
	default:
		c.Text = show(v, c.ItemSpec())
	}
	return c
}

// slot is one of a list's groups, or a blank one past its end.
func (c Control) slot(i int) Control {
	return controlOf(*c.Item, c.Path.To(strconv.Itoa(i)), c.Value.At(strconv.Itoa(i)))
}

// long is a group's value, written out if one value stands for it.
func (c Control) long() *definition.Value {
	if c.Single && c.Value.IsSingle() && !c.Value.IsNull() {
		return (*definition.Value)(nil).With(definition.Path{c.Fields[0].Name}, c.Value)
	}
	return c.Value
}

func (c Control) parts() []*definition.Value {
	if c.Value.IsSingle() {
		return []*definition.Value{c.Value.Named("")}
	}
	return c.Value.All()
}

// ItemSpec is the Spec of what is typed into each of the control's inputs.
func (c Control) ItemSpec() definition.Spec {
	if c.Item != nil {
		return *c.Item
	}
	return c.Spec
}

func anyShape(spec definition.Spec) bool {
	return spec.Type == definition.TypeTree || spec.Type == definition.TypeData
}

// show is the text that stands for a value in an input, as a browser would send it back.
func show(v *definition.Value, spec definition.Spec) string {
	text := v.JSON()
	if v.IsSingle() && (!anyShape(spec) || v.Equal(read(v.Text, spec))) {
		text = v.Text
	}
	if i := slices.IndexFunc(spec.Choices, func(choice string) bool { return strings.EqualFold(choice, text) }); i >= 0 {
		return spec.Choices[i]
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(text)
}

// read gives typed text its value. Where any data is due, what is JSON is read as JSON, so 12 is a number and "12" and 004210 are text.
func read(text string, spec definition.Spec) *definition.Value {
	if !strings.Contains(text, "\n") {
		text = strings.TrimSpace(text)
	}
	switch spec.Type {
	case definition.TypeText, definition.TypeTemplate:
	case definition.TypeTree, definition.TypeData:
		if json := jsontext.Value(text); json.Compact() == nil {
			if v, err := definition.Read(append([]byte("v: "), json...)); err == nil {
				return v.At("v").Named("")
			}
		}
	default:
		if v := (&definition.Value{Shape: definition.Literal, Text: text}); jsontext.Value(text).IsValid() && definition.IsLiteral(text) {
			return v
		}
	}
	return &definition.Value{Text: text}
}

// sent is what a form holds for the control.
func (c Control) sent(form url.Values) (e Entry) {
	name, plain := c.Path.String(), strings.NewReplacer("\r\n", "\n").Replace
	e.Text = plain(form.Get(name))
	names := form[name+":name"]
	for i, text := range form[name+":value"] {
		row := Row{Text: plain(text)}
		if i < len(names) {
			row.Name = names[i]
		}
		// The last row is the blank one that is offered. Others count only where the file has one.
		if strings.TrimSpace(row.Name+row.Text) != "" || i < len(form[name+":value"])-1 && slices.Contains(c.Rows, row) {
			e.Rows = append(e.Rows, row)
		}
	}
	return e
}
