package builder

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
)

const (
	shownLength = 160
	// maxSuggested bounds the suggestions under one name, such as record, and suggestedDepth how deep they go.
	maxSuggested, suggestedDepth = 150, 4
)

// Sample is one record of an earlier run, with the outputs that it had, as History shows them.
type Sample struct {
	// Taken is false if there is no such run.
	Taken bool
	Key   string
	// Index is the record's place among the run's Records.
	Index, Records        int
	Record                any
	Outputs, Trigger, Run map[string]any
}

// Outlook is what a tile's expressions would see for a sample.
type Outlook struct {
	expression.Scope
	// Known says that there is a record, from a run or from the file's own rows.
	Known bool
	// earlier lists the steps that come before the tile, with an output or not.
	earlier []string
	// unknown lists the names that the sample says nothing of.
	unknown []string
}

// Outlook works out the scope of a tile. The values of set steps are worked out afresh, so they follow an edit at once.
func (f File) Outlook(of Tile, sample Sample, now func() time.Time) *Outlook {
	o := &Outlook{Known: sample.Taken, Scope: expression.Scope{Record: sample.Record, Steps: map[string]any{}, Now: now}}
	o.Vars, _ = dataOf(f.Root.At("variables")).(map[string]any)
	o.Trigger, o.Run = map[string]any{"payload": nil, "timestamp": now()}, map[string]any{"id": "…", "url": "…", "started_at": now(), "last_success_at": nil, "last_output": nil}
	maps.Copy(o.Trigger, sample.Trigger)
	maps.Copy(o.Run, sample.Run)
	if first := f.Root.At(Source, "rows", "0"); !sample.Taken && first != nil && f.Root.At("group_by") == nil {
		o.Known, o.Record = true, dataOf(first)
	}
	if !sample.Taken {
		o.unknown = []string{"trigger", "run"}
	}
	if !o.Known {
		o.unknown = append(o.unknown, "record", "records", "item")
	}
	for _, tile := range f.Tiles() {
		if tile.At == of.At && of.At != Process {
			break
		}
		if tile.Stage != "" && !tile.On("disabled") {
			o.take(tile, sample)
		}
	}
	o.narrow(f, of)
	return o
}

func (o *Outlook) take(step Tile, sample Sample) {
	id := step.ID()
	o.earlier = append(o.earlier, id)
	if output, ok := sample.Outputs[id]; ok {
		o.Steps[id] = output
	}
	if step.On("secret") {
		o.Steps[id] = connect.Masked
	} else if step.Kind.Name == "set" && step.Value.At("for_each") == nil && step.Value.At("if") == nil {
		if values, err := o.eval(step.Value.At("set"), false); err == nil {
			o.Steps[id] = values
		}
	}
}

// narrow gives a tile the names that only it has, and takes those that it lacks.
func (o *Outlook) narrow(f File, of Tile) {
	given := map[string]any{}
	switch {
	case of.Kind.Name == "export":
		given["status"], given["error"] = "completed", ""
	case of.Stage == After:
		given["records"] = []any{map[string]any{"input": o.Record, "key": "", "status": "completed", "error": "", "steps": maps.Clone(o.Steps)}}
		o.Record, o.earlier = nil, slices.DeleteFunc(o.earlier, func(id string) bool {
			step, _ := f.Step(id)
			if step.Stage == Steps {
				delete(o.Steps, id)
			}
			return step.Stage == Steps
		})
	case of.Stage == Before || of.At == Source:
		o.Record = nil
	}
	if of.Stage != After && of.At != Process {
		delete(o.Run, "counts")
	}
	o.Given = map[string]func() (any, error){}
	for name, value := range given {
		o.Given[name] = func() (any, error) { return value, nil }
	}
	if each := of.Value.At("for_each"); each != nil {
		list, _ := o.eval(each, true)
		if items, _ := list.([]any); len(items) > 0 {
			o.Given["item"] = func() (any, error) { return items[0], nil }
		} else {
			o.unknown = append(o.unknown, "item")
		}
	}
}

func dataOf(v *definition.Value) any {
	data, _ := expression.Decode([]byte(v.JSON())) // a number that is too long is a problem of the file, and nil here
	return data
}

var errUnknown = errors.New("the sample does not tell")

// eval works out a bare expression, or data whose texts are templates.
func (o *Outlook) eval(v *definition.Value, bare bool) (_ any, err error) {
	switch {
	case bare:
		e, err := expression.Compile(v.String())
		if err != nil || o.lacks(e) {
			return nil, errUnknown
		}
		return e.Eval(&o.Scope)
	case v.Is(definition.Text):
		template, err := expression.ParseTemplate(v.Text)
		if err != nil || slices.ContainsFunc(template.Parts(), func(part expression.Part) bool { return o.lacks(part.Expr) }) {
			return nil, errUnknown
		}
		return template.Eval(&o.Scope)
	case len(v.All()) == 0:
		return dataOf(v), nil
	}
	list, object := make([]any, len(v.Parts)), map[string]any{}
	for i, part := range v.Parts {
		if list[i], err = o.eval(part, false); err != nil {
			return nil, err
		}
		object[part.Name] = list[i]
	}
	if v.Is(definition.List) {
		return list, nil
	}
	return object, nil
}

func (o *Outlook) lacks(e expression.Expr) bool {
	// What is read from a masked value would be wrong, or an error that a run would not meet.
	masked := func(id string) bool {
		return o.Steps[id] == connect.Masked && renaming{old: id, id: id + "_"}.expression(e.String()) != e.String()
	}
	return slices.ContainsFunc(o.unknown, e.Reads) || slices.ContainsFunc(o.earlier, masked)
}

// Result is what one of a control's inputs gives on the sample: a value as JSON, or an error.
type Result struct{ Name, Value, Error string }

// Results works out those of a control's inputs that hold an expression, where the sample tells.
func (o *Outlook) Results(c Control) (results []Result) {
	kind := c.ItemSpec().Type
	// The sample is a record that is grouped already, and has no output of the tile's own step.
	if kind == definition.TypeText || kind == definition.TypeData || kind == definition.TypeGroup || c.Value.IsNull() || c.Name == "group_by" || c.Name == "warn_if" {
		return nil
	}
	parts := []*definition.Value{c.Value.Named("")}
	if c.Rows != nil {
		parts = c.parts()
	}
	for _, part := range parts {
		if kind != definition.TypeExpression && !strings.Contains(part.JSON(), "{{") {
			continue
		}
		value, err := o.eval(part, kind == definition.TypeExpression)
		missing, isMissing := errors.AsType[expression.MissingStep](err)
		switch {
		case errors.Is(err, errUnknown), isMissing && slices.Contains(o.earlier, missing.ID):
		case err != nil:
			results = append(results, Result{Name: part.Name, Error: expression.Excerpt(err.Error(), 2*shownLength)})
		default:
			results = append(results, Result{Name: part.Name, Value: glimpse(value)})
		}
	}
	return results
}

func glimpse(value any) string {
	json, _ := expression.Encode(expression.Plain(value))
	return expression.Excerpt(string(json), shownLength)
}

// Suggestion is a field in scope, with its value in the sample.
type Suggestion struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

// Suggestions lists the fields in scope, the nearest first.
func (o *Outlook) Suggestions() (all []Suggestion) {
	add := func(path string, value any) { all = append(all, suggest(nil, path, value, 0)...) }
	for _, name := range slices.Sorted(maps.Keys(o.Given)) {
		value, _ := o.Given[name]()
		add(name, value)
	}
	if o.Record != nil {
		add("record", o.Record)
	}
	for _, id := range slices.Backward(o.earlier) {
		if output, ok := o.Steps[id]; ok {
			add("steps"+member(id), output)
		} else {
			all = append(all, Suggestion{Path: "steps" + member(id)})
		}
	}
	if len(o.Vars) > 0 {
		add("vars", o.Vars)
	}
	add("run", o.Run)
	add("trigger", o.Trigger)
	return all
}

func suggest(found []Suggestion, path string, value any, depth int) []Suggestion {
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	if len(found) >= maxSuggested {
		return found
	}
	if len(object) == 0 || depth == suggestedDepth {
		found = append(found, Suggestion{path, expression.Excerpt(glimpse(value), 40)})
	}
	if depth == suggestedDepth {
		return found
	}
	if len(list) > 0 {
		found = suggest(found, path+"[0]", list[0], depth+1)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		found = suggest(found, path+member(name), object[name], depth+1)
	}
	return found
}
