package builder

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
)

var (
	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	// reference matches text in quotes, to pass over it, or steps.ID and steps["ID"] with the path that leads to them.
	reference = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" +
		`|((?:[\pL\pN_#]+|\[-?\d+\]|\??\.)*?)\bsteps(\??)(?:\.([\pL\pN_]+)|\.?\[\s*["']([\w-]+)["']\s*\])`)
	// ofRecords leads to the steps of one of `records`, as in map(records, .steps.fee.total).
	ofRecords = regexp.MustCompile(`^(#|item|records\[.*\])?\??\.$`)
)

// member writes the access to a field.
func member(name string) string {
	if identifier.MatchString(name) {
		return "." + name
	}
	return "['" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(name) + "']"
}

// renamed returns the file's data with each expression that reads a step's output reading another id.
func (f File) renamed(old, id string) *definition.Value {
	root := f.Root
	for _, part := range root.Parts {
		r := renaming{old, id, part.Name == After || part.Name == "output"}
		if spec, ok := f.Spec.Part(part.Name); ok {
			root = root.With(definition.Path{part.Name}, r.value(part, spec))
		}
	}
	return root
}

type renaming struct {
	old, id     string
	seesRecords bool
}

func (r renaming) value(v *definition.Value, spec definition.Spec) *definition.Value {
	changed := *v
	switch {
	case spec.Type == definition.TypeText || spec.Type == definition.TypeData:
		return v
	case v.Is(definition.Text) && spec.Type == definition.TypeExpression:
		changed.Text = r.expression(v.Text)
	case v.Is(definition.Text):
		changed.Text = r.template(v.Text)
	}
	changed.Parts = make([]*definition.Value, len(v.Parts))
	for i, part := range v.Parts {
		inner, _ := spec.Part(part.Name)
		if spec.Item != nil {
			inner = *spec.Item
		}
		changed.Parts[i] = r.value(part, inner)
	}
	return &changed
}

func (r renaming) template(text string) string {
	template, err := expression.ParseTemplate(text)
	if err != nil {
		// It is half typed, so there is no telling where its expressions end.
		before, after, _ := strings.Cut(text, "{{")
		return before + "{{" + r.expression(after)
	}
	var out strings.Builder
	for _, part := range template.Parts() {
		lead, source := len(part.Text), part.Expr.String()
		if !part.Expr.IsZero() {
			lead = len(text) - len(strings.TrimLeftFunc(text[len("{{"):], unicode.IsSpace))
		}
		out.WriteString(text[:lead] + r.expression(source))
		if text = text[lead+len(source):]; !part.Expr.IsZero() {
			end := strings.Index(text, "}}") + len("}}")
			out.WriteString(text[:end])
			text = text[end:]
		}
	}
	return out.String()
}

func (r renaming) expression(source string) string {
	return reference.ReplaceAllStringFunc(source, func(found string) string {
		match := reference.FindStringSubmatch(found)
		lead, optional := match[1], match[2]
		if match[3]+match[4] != r.old || r.old == "" || lead != "" && (!r.seesRecords || !ofRecords.MatchString(lead)) {
			return found
		}
		if optional != "" && !identifier.MatchString(r.id) {
			optional = "?."
		}
		return lead + "steps" + optional + member(r.id)
	})
}
