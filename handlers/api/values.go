package api

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/money"
)

// timeOf is null in JSON for no time.
func timeOf(at models.Instant) *string {
	if at == 0 || at == models.Never {
		return nil
	}
	return new(at.String())
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// stored passes JSON from the store on as it is, so numbers keep every digit.
func stored(text []byte) json.RawMessage {
	if len(text) == 0 {
		return nil
	}
	return text
}

// Amount is a cost or a limit, which JSON holds as an exact number.
type Amount struct{ money.Amount }

// Schema implements huma.SchemaProvider.
func (Amount) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeNumber} }

// optional is a field of a body for which null, or an empty value, does not mean the same as leaving it out.
type optional[T any] struct {
	value T
	given bool
}

func (o *optional[T]) UnmarshalJSON(text []byte) error {
	o.given = true
	return json.Unmarshal(text, &o.value)
}

func (*optional[T]) Schema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[T](), true, "")
}

// allowNull says that a field that holds an object can be null, which no tag can say.
func allowNull(schema *huma.Schema, field string) *huma.Schema {
	if object := schema.Properties[field]; object != nil && object.Ref != "" {
		schema.Properties[field] = &huma.Schema{OneOf: []*huma.Schema{object, {Type: "null"}}}
	}
	return schema
}
