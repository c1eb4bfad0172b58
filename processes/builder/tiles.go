// Package builder is a process file as the Builder works on it: tiles, the
// form of each, and what its expressions give on a sample. It takes any file
// that can be read as YAML, so a step can be half filled in.
package builder

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/document"
)

// The tiles that are not steps, and the lists of steps.
const (
	Process = "process"
	Source  = "source"
	Before  = "before"
	Steps   = "steps"
	After   = "after"
)

// Stages are the lists of steps, in the order of a run.
func Stages() []string { return []string{Before, Steps, After} }

// File is a document that can be shown as tiles.
type File struct {
	*document.Document
	Spec definition.Spec
}

// Open reads a file's text. Its error says what keeps it from being shown as tiles.
func Open(text string) (File, error) {
	d, err := document.Open(text)
	if err != nil {
		return File{}, err
	}
	for _, stage := range Stages() {
		list := d.Root.At(stage)
		if !list.IsNull() && (!list.Is(definition.List) || slices.ContainsFunc(list.Parts, func(step *definition.Value) bool { return !step.Is(definition.Object) })) {
			return File{}, fault.Errorf(fault.Invalid, "%q must be a list of steps", stage)
		}
	}
	return File{d, definition.Describe()}, nil
}

// Tile is the process's own settings, its source, or a step.
type Tile struct {
	// At is "process", "source", or a step's place, such as "steps.0".
	At    string
	Path  definition.Path
	Value *definition.Value
	// Stage and Index are a step's place.
	Stage string
	Index int
	// Kind is zero for a tile that has none.
	Spec, Kind definition.Spec
}

// ID is a step's id.
func (t Tile) ID() string {
	if t.Stage == "" {
		return ""
	}
	return t.Value.At("id").String()
}

// On reports whether a switch of the tile is set.
func (t Tile) On(name string) bool { return strings.EqualFold(t.Value.At(name).String(), "true") }

// Tiles lists the tiles in the order of a run.
func (f File) Tiles() []Tile {
	source, _ := f.Spec.Part(Source)
	tiles := []Tile{{At: Process, Value: f.Root, Spec: f.Spec}}
	for _, stage := range Stages() {
		if stage == Steps {
			tiles = append(tiles, f.tile(definition.Path{Source}, source))
		}
		list, _ := f.Spec.Part(stage)
		for i := range f.Root.At(stage).All() {
			tile := f.tile(definition.Path{stage, strconv.Itoa(i)}, *list.Item)
			tile.Stage, tile.Index = stage, i
			tiles = append(tiles, tile)
		}
	}
	return tiles
}

func (f File) tile(path definition.Path, spec definition.Spec) Tile {
	tile := Tile{At: path.String(), Path: path, Value: f.Root.At(path...), Spec: spec}
	if i := slices.IndexFunc(spec.Kinds, func(kind definition.Spec) bool { return tile.Value.At(kind.Name) != nil }); i >= 0 {
		tile.Kind = spec.Kinds[i]
	}
	return tile
}

// Tile finds a tile by its At, or else gives that of the process.
func (f File) Tile(at string) Tile {
	tiles := f.Tiles()
	return tiles[max(0, slices.IndexFunc(tiles, func(tile Tile) bool { return tile.At == at }))]
}

// Step finds a step's tile by its id.
func (f File) Step(id string) (Tile, bool) {
	tiles := f.Tiles()
	i := slices.IndexFunc(tiles, func(tile Tile) bool { return tile.Stage != "" && tile.ID() == id })
	return tiles[max(i, 0)], i >= 0
}

func (f File) edited(d *document.Document, err error) (File, error) {
	if err == nil {
		f.Document = d
	}
	return f, err
}

// with sets a field of a group, and puts a new one where its Spec has it.
func with(group *definition.Value, spec definition.Spec, name string, value *definition.Value) *definition.Value {
	changed := group.With(definition.Path{name}, value)
	if value == nil || group.At(name) != nil {
		return changed
	}
	last, index := len(changed.Parts)-1, 0
	order := slices.Concat(spec.Fields, spec.Kinds)
	rank := func(name string) int {
		return slices.IndexFunc(order, func(part definition.Spec) bool { return part.Name == name })
	}
	for i, part := range changed.Parts[:last] {
		if rank(part.Name) < rank(name) {
			index = i + 1
		}
	}
	changed.Parts = slices.Insert(slices.Clone(changed.Parts[:last]), index, changed.Parts[last])
	return changed
}

// blank is what a kind holds before anything is filled in.
func blank(kind definition.Spec) *definition.Value {
	switch kind.Type {
	case definition.TypeGroup, definition.TypeNames:
		return &definition.Value{Shape: definition.Object}
	case definition.TypeList:
		return &definition.Value{Shape: definition.List}
	default:
		return &definition.Value{}
	}
}

// SetSource gives the file a blank source of a kind, or none for an unknown one.
func (f File) SetSource(name string) (File, error) {
	var source *definition.Value
	if kind, ok := f.Tile(Source).Spec.Part(name); ok {
		source = source.With(definition.Path{name}, blank(kind))
	}
	return f.edited(f.Put(nil, with(f.Root, f.Spec, Source, source)))
}

// place reads a place between steps, such as "steps.2", and makes its list if there is none.
func (f File) place(at string) (_ File, list definition.Path, index int, err error) {
	stage, number, _ := strings.Cut(at, ".")
	if index, err = strconv.Atoi(number); err != nil || !slices.Contains(Stages(), stage) || index < 0 || index > len(f.Root.At(stage).All()) {
		return f, nil, 0, fault.Errorf(fault.Invalid, "there is no place %.40q for a step", at)
	}
	if f.Root.At(stage).IsNull() {
		f, err = f.edited(f.Put(nil, with(f.Root, f.Spec, stage, &definition.Value{Shape: definition.List})))
	}
	return f, definition.Path{stage}, index, err
}

// Add puts a blank step of a kind at a place.
func (f File) Add(at, name string) (File, error) {
	steps, _ := f.Spec.Part(Steps)
	i := slices.IndexFunc(steps.Item.Kinds, func(kind definition.Spec) bool { return kind.Name == name })
	if i < 0 {
		return f, fault.Errorf(fault.Invalid, "there is no kind of step %.40q", name)
	}
	f, list, index, err := f.place(at)
	if err != nil {
		return f, err
	}
	var step *definition.Value
	step = step.With(definition.Path{"id"}, &definition.Value{Text: f.freeID(name)}).With(definition.Path{name}, blank(steps.Item.Kinds[i]))
	return f.edited(f.Insert(list, index, step))
}

var numbered = regexp.MustCompile(`_\d+$`)

// freeID also passes over an id that expressions still read, or the new step would take a deleted one's place unseen.
func (f File) freeID(like string) string {
	stem := cmp.Or(numbered.ReplaceAllString(like, ""), "step")
	for n, id := 2, stem; ; n++ {
		if _, taken := f.Step(id); !taken && f.renamed(id, id+"_").Equal(f.Root) {
			return id
		}
		id = stem[:min(len(stem), 58)] + "_" + strconv.Itoa(n)
	}
}

// Duplicate puts a copy of a step after it, under an id of its own.
func (f File) Duplicate(step Tile) (File, error) {
	id := &definition.Value{Text: f.freeID(step.ID())}
	f, err := f.edited(f.Copy(step.Path, step.Path[:1], step.Index+1))
	if err != nil {
		return f, err
	}
	return f.edited(f.Put(definition.Path{step.Stage, strconv.Itoa(step.Index + 1), "id"}, id))
}

// MoveTo takes a step to a place, and returns its new At.
func (f File) MoveTo(step Tile, at string) (File, string, error) {
	f, list, index, err := f.place(at)
	if err != nil {
		return f, "", err
	}
	if f, err = f.edited(f.Move(step.Path, list, index)); err != nil {
		return f, "", err
	}
	if list[0] == step.Stage && index > step.Index {
		index--
	}
	f, err = f.tidy(step.Stage)
	return f, list.To(strconv.Itoa(index)).String(), err
}

// Delete takes a step out.
func (f File) Delete(step Tile) (File, error) {
	f, err := f.edited(f.Put(step.Path, nil))
	if err != nil {
		return f, err
	}
	return f.tidy(step.Stage)
}

// tidy takes out a list of steps that has become empty.
func (f File) tidy(stage string) (File, error) {
	if len(f.Root.At(stage).All()) > 0 {
		return f, nil
	}
	return f.edited(f.Put(definition.Path{stage}, nil))
}

// Toggle disables a step, or enables it.
func (f File) Toggle(step Tile) (File, error) {
	disabled := &definition.Value{Shape: definition.Literal, Text: "true"}
	if step.On("disabled") {
		disabled = nil
	}
	return f.edited(f.Put(step.Path, with(step.Value, step.Spec, "disabled", disabled)))
}

// Beside is the At of the step so many places after where one was, or of the nearest tile if there is none.
func (f File) Beside(step Tile, after int) string {
	index := min(step.Index+after, len(f.Root.At(step.Stage).All())-1)
	if index < 0 {
		return Source
	}
	return step.Stage + "." + strconv.Itoa(index)
}
