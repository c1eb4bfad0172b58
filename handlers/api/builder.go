package api

import (
	"context"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/definition"
)

const schemaType = "application/schema+json"

func (s *server) builderRoutes() {
	read := register(s, route{
		at: "GET /process-schema.json", role: accounts.Viewer, id: "getProcessSchema", summary: "Get the JSON Schema of the process file",
	}, func(context.Context, *struct{}) (*file, error) {
		schema, err := json.MarshalIndent(definition.Schema(), "", "  ")
		return &file{ContentType: schemaType, Body: schema}, err
	})
	read.Responses["200"].Content = map[string]*huma.MediaType{schemaType: {Schema: &huma.Schema{Type: huma.TypeObject}}}
}
