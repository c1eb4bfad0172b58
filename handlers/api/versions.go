package api

import (
	"context"
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/catalog"
)

// Version is a published text of a process.
type Version struct {
	Number      int     `json:"number"`
	PublishedAt *string `json:"published_at" format:"date-time"`
	PublishedBy string  `json:"published_by"`
}

// VersionDiff is how two texts of a process differ.
type VersionDiff struct {
	Diff string `json:"diff" doc:"In the unified format; empty if the texts are the same"`
}

// RollBack says what becomes of the draft.
type RollBack struct {
	DiscardDraft bool `json:"discard_draft,omitempty" doc:"Replaces a draft that has unpublished changes, which otherwise stays as it is"`
}

type versionsQuery struct {
	Name string `path:"name"`
	Paging
}

type diffQuery struct {
	Name    string `path:"name"`
	Number  int    `path:"number"`
	Against string `query:"against" enum:"previous,draft" default:"previous" doc:"From the version before to this one, or from this one to the draft"`
}

type rollBackInput struct {
	Name   string `path:"name"`
	Number int    `path:"number"`
	Body   *RollBack
}

func (s *server) versionRoutes() {
	handle(s, route{at: "GET /processes/{name}/versions", role: accounts.Viewer, id: "listVersions", summary: "List published versions, newest first"}, s.listVersions)
	handle(s, route{at: "GET /processes/{name}/versions/{number}/diff", role: accounts.Viewer, id: "diffVersion", summary: "Compare a version with the one before it, or with the draft"}, s.diffVersion)
	handle(s, route{at: "POST /processes/{name}/versions/{number}/roll-back", role: accounts.Editor, id: "rollBack", summary: "Publish a version's text again, as a new version"}, s.rollBack)
}

func (s *server) listVersions(ctx context.Context, in *versionsQuery) (list List[Version], err error) {
	read := s.Store.Read(ctx)
	if _, err := read.Process(in.Name); err != nil {
		return list, err
	}
	page, err := read.Versions(in.Name, in.paging())
	return listOf(page, func(v models.Version) Version { return Version{v.Number, timeOf(v.PublishedAt), v.PublishedBy} }), err
}

func (s *server) diffVersion(ctx context.Context, in *diffQuery) (VersionDiff, error) {
	version, err := s.Store.Read(ctx).Version(in.Name, in.Number)
	if err != nil {
		return VersionDiff{}, err
	}
	compare, from, to := s.Catalog.Compare, fmt.Sprint("version ", max(0, in.Number-1)), fmt.Sprint("version ", in.Number)
	if in.Against == "draft" {
		compare, from, to = s.Catalog.CompareDraft, to, "draft"
	}
	texts, err := compare(ctx, version)
	return VersionDiff{udiff.Unified(from, to, string(texts.Old), string(texts.New))}, err
}

func (s *server) rollBack(ctx context.Context, in *rollBackInput) (Process, error) {
	request := catalog.RollBack{Process: in.Name, To: in.Number, DiscardDraft: in.Body != nil && in.Body.DiscardDraft}
	if _, err := s.Catalog.RollBack(ctx, auth.ActorOf(ctx), request); err != nil {
		return Process{}, err
	}
	return s.process(ctx, in.Name)
}
