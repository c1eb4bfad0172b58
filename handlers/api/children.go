package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Parent says which run a job, and then its run, was started by.
type Parent struct {
	ParentRunID string `json:"parent_run_id" doc:"The run whose step or failure started it"`
	ParentIndex *int   `json:"parent_index" doc:"The record whose step started it; -1 for before, -2 for after"`
	Awaited     bool   `json:"awaited" doc:"Whether that record waits for its outcome"`
}

func parentOf(l models.Lineage, origin status.Origin) Parent {
	parent := Parent{ParentRunID: l.ParentRunID.String(), Awaited: l.Awaited}
	if !l.ParentRunID.IsZero() && origin != status.FromRemediation {
		parent.ParentIndex = &l.ParentIndex
	}
	return parent
}

// Child is a job that a run has made, with its own run.
type Child struct {
	Job
	Run *Run `json:"run" doc:"null until it has started"`
}

// TransformSchema says that run can be null.
func (Child) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	return allowNull(schema, "run")
}

func childOf(p models.Progress) Child {
	child := Child{Job: JobOf(p.Job)}
	if !p.Run.ID.IsZero() {
		child.Run = new(RunOf(p.Run))
	}
	return child
}

type childQuery struct {
	Run string `path:"id"`
	Paging
}

func (s *server) listChildren(ctx context.Context, in *childQuery) (list List[Child], err error) {
	read := s.Store.Read(ctx)
	run, err := findRun(read, in.Run)
	if err != nil {
		return list, err
	}
	page, err := read.Children(run.ID, in.paging())
	return listOf(page, childOf), err
}
