package api

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/connect"
)

// StoredConnection is a connection's settings without its secrets.
type StoredConnection struct {
	Name string `json:"name"`
	connect.Connection
	Address string   `json:"address" doc:"Where it leads, without credentials"`
	Secrets []string `json:"secrets" nullable:"false" doc:"The names of the secrets that are stored, such as auth.token"`
	UsedBy  []string `json:"used_by" nullable:"false" doc:"The processes whose published version or unfinished run names it"`
	SavedAt *string  `json:"saved_at" format:"date-time"`
	SavedBy string   `json:"saved_by"`
}

func connectionOf(s catalog.Shown) StoredConnection {
	return StoredConnection{
		Name: s.Name, Connection: s.Connection, Address: s.Address, Secrets: append([]string{}, s.Secrets...),
		UsedBy: append([]string{}, s.UsedBy...), SavedAt: timeOf(s.SavedAt), SavedBy: s.SavedBy,
	}
}

// Trial is how a test of a connection went.
type Trial struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	OK      bool   `json:"ok"`
	Message string `json:"message" doc:"What was found, or what went wrong"`
}

type connectionInput struct {
	Name    string `path:"name"`
	RawBody []byte `contentType:"application/yaml"`
}

func (s *server) connectionRoutes() {
	handle(s, route{at: "GET /connections", role: accounts.Editor, id: "listConnections", summary: "List connections by name"}, s.listConnections)
	handle(s, route{at: "GET /connections/{name}", role: accounts.Editor, id: "getConnection", summary: "Get a connection, without its secrets"}, s.connection)
	save := handle(s, route{
		at: "PUT /connections/{name}", role: accounts.Admin, id: "saveConnection",
		summary: "Add or replace a connection; a secret that is left out is kept",
	}, s.saveConnection)
	// These are added once huma has read the route, or it would parse the body itself.
	settings := &huma.MediaType{Schema: s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[connect.Connection](), true, "")}
	save.RequestBody.Content = map[string]*huma.MediaType{"application/json": settings, yamlType: settings}
	register(s, route{
		at: "DELETE /connections/{name}", role: accounts.Admin, id: "deleteConnection", status: http.StatusNoContent,
		summary: "Delete a connection that no process uses",
	}, func(ctx context.Context, in *byName) (*struct{}, error) {
		return &struct{}{}, s.Catalog.DeleteConnection(ctx, auth.ActorOf(ctx), in.Name)
	})
	handle(s, route{at: "POST /connections/{name}/test", role: accounts.Admin, id: "testConnection", summary: "Connect and sign in, changing nothing"},
		func(ctx context.Context, in *byName) (Trial, error) {
			trial, err := s.Catalog.TestConnection(ctx, auth.ActorOf(ctx), in.Name)
			return Trial(trial), err
		})
}

func (s *server) listConnections(ctx context.Context, in *Paging) (List[StoredConnection], error) {
	page, err := s.Catalog.Connections(ctx, auth.ActorOf(ctx), in.paging())
	return listOf(page, connectionOf), err
}

func (s *server) connection(ctx context.Context, in *byName) (StoredConnection, error) {
	shown, err := s.Catalog.Connection(ctx, auth.ActorOf(ctx), in.Name)
	return connectionOf(shown), err
}

func (s *server) saveConnection(ctx context.Context, in *connectionInput) (StoredConnection, error) {
	connection, err := in.connection()
	if err != nil {
		return StoredConnection{}, fault.Errorf(fault.Invalid, "%w", err)
	}
	if err := s.Catalog.SaveConnection(ctx, auth.ActorOf(ctx), connection); err != nil {
		return StoredConnection{}, err
	}
	return s.connection(ctx, &byName{in.Name})
}

// connection passes over what only an answer has, so that an answer can be changed and sent back.
func (in *connectionInput) connection() (*connect.Connection, error) {
	settings, err := connect.ParseSettings(in.RawBody)
	if err != nil {
		return nil, err
	}
	if name, given := settings["name"]; given && name != in.Name {
		return nil, fault.Errorf(fault.Invalid, `the body's "name" is not %q; a connection keeps its name`, in.Name)
	}
	delete(settings, "name")
	if _, answered := settings["saved_at"]; answered {
		for _, shown := range []string{"address", "secrets", "used_by", "saved_at", "saved_by"} {
			delete(settings, shown)
		}
	}
	return settings.Connection(in.Name)
}
