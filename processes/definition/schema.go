package definition

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const durationForm = `^ *([0-9.]+[a-zµ]+ *)+$`

// Schema returns the JSON Schema of the process file. It knows names, shapes and bounds;
// only Parse checks expressions and how fields go together.
func Schema() *jsonschema.Schema {
	file := Describe()
	schema := schemaOf(file)
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "Baton process file"
	schema.Defs = map[string]*jsonschema.Schema{"step": schema.Properties["steps"].Items}
	for _, stage := range []string{"before", "steps", "after"} {
		schema.Properties[stage].Items = &jsonschema.Schema{Ref: "#/$defs/step"}
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{
			Required: []string{stage}, Properties: map[string]*jsonschema.Schema{stage: {Type: "array", MinItems: new(1)}},
		})
	}
	return schema
}

func schemaOf(s Spec) *jsonschema.Schema {
	schema := &jsonschema.Schema{Description: s.Doc, Pattern: s.Pattern}
	switch s.Type {
	case TypeTree, TypeData:
	case TypeBool:
		schema.Types = []string{"boolean"}
	case TypeInteger:
		schema.Types, schema.Minimum = []string{"integer"}, new(float64(s.Min))
		if s.Max > 0 {
			schema.Maximum = new(float64(s.Max))
		}
	case TypeDuration:
		schema.Types, schema.Pattern = []string{"string"}, durationForm
	case TypeNames:
		schema.Types = []string{"object"}
		if s.Single {
			schema.Types, schema.Pattern = []string{"object", "string"}, `^\{\{[\s\S]*\}\}$`
		}
	case TypeList:
		listSchema(schema, s)
	case TypeGroup:
		groupSchema(schema, s)
	default:
		textSchema(schema, s)
	}
	if !s.Filled && schema.Types != nil && s.Name != "" {
		schema.Types = append(schema.Types, "null")
		if schema.Enum != nil {
			schema.Enum = append(schema.Enum, nil)
		}
	}
	if s.Default != "" {
		if schema.Default = json.RawMessage(s.Default); !IsLiteral(s.Default) {
			schema.Default = json.RawMessage((&Value{Text: s.Default}).JSON())
		}
	}
	return schema
}

// textSchema also takes numbers, true and false, which a field of text reads as they are written.
func textSchema(schema *jsonschema.Schema, s Spec) {
	schema.Types = []string{"string", "number", "boolean"}
	if s.Filled {
		schema.MinLength = new(1)
	}
	if s.Max > 0 {
		schema.MaxLength = new(s.Max)
	}
	if s.Type == TypeSetting {
		schema.Minimum = new(0.0)
	}
	for _, choice := range s.Choices {
		for _, spelling := range []string{choice, strings.ToLower(choice), strings.ToUpper(choice)} {
			if !slices.Contains(schema.Enum, any(spelling)) {
				schema.Enum = append(schema.Enum, spelling)
			}
		}
	}
}

func listSchema(schema *jsonschema.Schema, s Spec) {
	schema.Items = schemaOf(*s.Item)
	if s.MaxItems > 0 {
		schema.MaxItems = new(s.MaxItems)
	}
	if s.Required {
		schema.MinItems = new(1)
	}
	if !s.Single {
		schema.Types = []string{"array"}
		return
	}
	schema.AnyOf = []*jsonschema.Schema{{Types: []string{"array", "null"}}, schemaOf(*s.Item)}
}

func groupSchema(schema *jsonschema.Schema, s Spec) {
	schema.Types, schema.Properties = []string{"object"}, map[string]*jsonschema.Schema{}
	schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	if s.Single {
		schema.Types = append(schema.Types, "string")
	}
	for _, part := range slices.Concat(s.Fields, s.Kinds) {
		schema.Properties[part.Name] = schemaOf(part)
		schema.PropertyOrder = append(schema.PropertyOrder, part.Name)
		if part.Required {
			schema.Required = append(schema.Required, part.Name)
		}
	}
	for _, kind := range s.Kinds {
		schema.OneOf = append(schema.OneOf, &jsonschema.Schema{Required: []string{kind.Name}})
	}
}
