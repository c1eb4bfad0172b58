package builder

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/baton/baton/processes/definition"
)

// Problem is something wrong at a path. In a refusal, it is what was typed there and cannot be written in a file.
type Problem struct {
	Path    definition.Path
	Message string
}

var needed = regexp.MustCompile(` needs "(\w+)"$`)

// Locate gives each of the file's problems the path of its field.
func (f File) Locate(problems definition.Problems) (located []Problem) {
	for _, problem := range problems {
		path, _ := f.Root.Find(problem)
		if match := needed.FindStringSubmatch(problem.Message); match != nil {
			path = path.To(match[1])
		}
		located = append(located, Problem{path, problem.Message})
	}
	return located
}

// Fill writes what a tile's form holds into the file, bar what it refuses. A field that is as it was shown stays untouched.
func (f File) Fill(tile Tile, form url.Values) (_ File, refused []Problem, err error) {
	fill := filling{form: form}
	value := tile.Value
	for _, control := range tile.Form() {
		filled := fill.value(control)
		if filled == nil && control.Name == tile.Kind.Name {
			filled = blank(tile.Kind)
		}
		if control.Name == "id" && filled != control.Value {
			if trouble := f.checkID(control.Spec, filled.String(), tile); trouble != "" {
				filled = fill.refuse(control, trouble)
			}
		}
		if filled != control.Value {
			value = with(value, tile.Spec, control.Name, filled)
		}
	}
	if value == tile.Value {
		return f, fill.refused, nil
	}
	if f, err = f.edited(f.Put(tile.Path, value)); err != nil {
		return f, fill.refused, err
	}
	// While another step has the old id, it is that one's output that is read.
	if _, kept := f.Step(tile.ID()); tile.Stage != "" && !kept {
		f, err = f.edited(f.Put(nil, f.renamed(tile.ID(), value.At("id").String())))
	}
	return f, fill.refused, err
}

// checkID keeps references from following an id that they could not be taken back from.
func (f File) checkID(spec definition.Spec, id string, of Tile) (trouble string) {
	if other, taken := f.Step(id); taken && other.At != of.At {
		return fmt.Sprintf("another step has the id %q", id)
	}
	if len(id) > spec.Max || !regexp.MustCompile(spec.Pattern).MatchString(id) {
		return fmt.Sprintf("an id is up to %d %s", spec.Max, spec.Form)
	}
	return ""
}

type filling struct {
	form    url.Values
	refused []Problem
}

func (f *filling) refuse(c Control, message string) *definition.Value {
	f.refused = append(f.refused, Problem{c.Path, message})
	return c.Value
}

// value returns the control's own value if nothing was changed, and nil if it is now empty.
func (f *filling) value(c Control) *definition.Value {
	sent := c.sent(f.form)
	sameRows := slices.Equal(sent.Rows, c.Rows)
	if c.Widget == Checks {
		sameRows = len(sent.Rows) == len(c.Rows) && !slices.ContainsFunc(c.Rows, func(row Row) bool { return !slices.Contains(sent.Rows, row) })
	}
	switch blank := strings.TrimSpace(sent.Text) == ""; {
	case c.Widget == Group:
		return f.group(c, sent)
	case c.Widget == Groups:
		return f.groups(c)
	case sent.Text == c.Text && sameRows:
		return c.Value
	case c.Widget == Check && blank:
		return read("false", c.Spec)
	case blank && sent.Rows == nil:
		return nil
	case blank:
		return f.rows(c, sent.Rows)
	case sent.Rows != nil:
		return f.refuse(c, "give either names with values or one value, not both")
	default:
		return read(sent.Text, c.ItemSpec())
	}
}

func (f *filling) group(c Control, sent Entry) *definition.Value {
	if c.Optional && sent.Text == "" {
		if c.Text == "" {
			return c.Value
		}
		return nil
	}
	group, changed := c.long(), sent.Text != c.Text
	for _, field := range c.Controls {
		if value := f.value(field); value != field.Value {
			group, changed = with(group, c.Spec, field.Name, value), true
		}
	}
	switch {
	case !changed:
		return c.Value
	case len(group.All()) == 0 && c.Optional:
		return blank(c.Spec)
	case len(group.All()) == 0:
		return nil
	case c.Single && c.Value.IsSingle() && len(group.Parts) == 1 && group.Parts[0].Name == c.Fields[0].Name:
		return group.Parts[0]
	default:
		return group
	}
}

// groups goes by the form, which still shows a group that was emptied and has left the file.
func (f *filling) groups(c Control) *definition.Value {
	var groups []*definition.Value
	for i := 0; i < len(c.Value.All()) || i <= c.MaxItems && f.form.Has(c.slot(i).Path.String()); i++ {
		if group := f.value(c.slot(i)); group != nil {
			groups = append(groups, group)
		}
	}
	switch {
	case slices.Equal(groups, c.Value.All()):
		return c.Value
	case groups == nil:
		return nil
	default:
		return &definition.Value{Shape: definition.List, Parts: groups}
	}
}

func (f *filling) rows(c Control, rows []Row) *definition.Value {
	all := &definition.Value{Shape: definition.List}
	if c.Widget == Pairs {
		all.Shape = definition.Object
	}
	for _, row := range rows {
		value := read(row.Text, c.ItemSpec())
		if i := slices.Index(c.Rows, row); i >= 0 {
			value = c.parts()[i]
		} else {
			row.Name = strings.TrimSpace(row.Name)
		}
		if c.Widget == Pairs && all.At(row.Name) != nil {
			return f.refuse(c, fmt.Sprintf("the name %.60q is given twice", row.Name))
		}
		all.Parts = append(all.Parts, value.Named(row.Name))
	}
	if c.Widget == Items && c.Single && len(rows) == 1 && !c.Value.Is(definition.List) {
		return all.Parts[0]
	}
	return all
}
