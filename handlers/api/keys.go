package api

import (
	"context"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

// Key is a key that once remembers.
type Key struct {
	Key     string        `json:"key"`
	Status  status.Record `json:"status" doc:"Of the record that took the key last; only completed makes later runs skip it"`
	RunID   string        `json:"run_id"`
	Index   int           `json:"index"`
	EndedAt *string       `json:"ended_at" format:"date-time"`
}

func keyOf(h models.KeyHolder) Key {
	return Key{Key: h.Key, Status: h.Status, RunID: h.RunID.String(), Index: h.Index, EndedAt: timeOf(h.EndedAt)}
}

type keyQuery struct {
	Name  string `path:"name"`
	Start string `query:"q" doc:"Keeps the keys that begin with this"`
	Paging
}

// The key is in the body, as it can hold any character.
type keyToForget struct {
	Name string `path:"name"`
	Body struct {
		Key string `json:"key"`
	}
}

func (s *server) keyRoutes() {
	handle(s, route{at: "GET /processes/{name}/keys", role: accounts.Viewer, id: "listKeys", summary: "List the keys that once remembers"}, s.listKeys)
	handle(s, route{at: "POST /processes/{name}/keys/forget", role: accounts.Operator, id: "forgetKey", summary: "Let the next run treat a key as new"},
		func(ctx context.Context, in *keyToForget) (Key, error) {
			holder, err := s.Control.ForgetKey(ctx, auth.ActorOf(ctx), in.Name, in.Body.Key)
			return keyOf(holder), err
		})
}

func (s *server) listKeys(ctx context.Context, in *keyQuery) (list List[Key], err error) {
	read := s.Store.Read(ctx)
	if _, err := read.Process(in.Name); err != nil {
		return list, err
	}
	page, err := read.RememberedKeys(in.Name, in.Start, in.paging())
	return listOf(page, keyOf), err
}
