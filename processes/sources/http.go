package sources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baton/baton/processes/connect"
)

// HTTP fetches a list, page by page, from answers in JSON or as a table.
type HTTP struct {
	connect.Request
	Listing
	TableBody
}

// Validate finds what would fail every fetch.
func (h *HTTP) Validate() error {
	if h.isTable() && h.needsJSON() {
		return errors.New(`a table has no paths, so its settings go with neither "records", "next_url" nor "cursor"`)
	}
	return cmp.Or(h.Listing.Validate(), h.Request.Validate())
}

// Fetch streams the records out of the answers.
func (h *HTTP) Fetch(ctx context.Context, call *Call, emit func([]byte) error) error {
	first, err := h.Build(ctx, call.Env, call.Scope, "")
	if err != nil {
		return err
	}
	walk := Walk{Request: &h.Request, Listing: h.Listing, Env: call.Env, Log: call.Log, table: &h.TableBody}
	return walk.Pages(ctx, first, emit)
}

// Listing says where the records are in an answer, and how one page leads to the next.
type Listing struct {
	Records  string    `field:"records" doc:"Dotted path to the list; left out when the body is the list"`
	Paginate *Paginate `field:"paginate" doc:"How one page leads to the next"`
}

// Validate checks the paths.
func (l Listing) Validate() error {
	if err := checkPath("records", l.Records, "data.items"); err != nil {
		return err
	}
	for _, path := range l.Paginate.paths() {
		rest, within := follow(path, l.Records)
		if l.Records == "" {
			rest, within = path, true
		}
		if item, _, _ := strings.Cut(rest, "."); within && item != "0" && item != "-1" {
			return fmt.Errorf(`%q leads into the list of records; set "records" to the list's path, or take its last item, as in %s`,
				path, strings.TrimPrefix(l.Records+".-1.id", "."))
		}
	}
	return nil
}

func (l Listing) needsJSON() bool { return l.Records != "" || len(l.Paginate.paths()) > 0 }

func checkPath(name, path, example string) error {
	if path != "" && (slices.Contains(strings.Split(path, "."), "") || strings.Contains(path, "{{") || strings.ContainsAny(path, "[]") || strings.HasPrefix(path, "$.")) {
		return fmt.Errorf("%q must be a dotted path such as %s", name, example)
	}
	return nil
}
