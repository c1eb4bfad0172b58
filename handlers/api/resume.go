package api

import (
	"context"
	"slices"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// Cause is a group of a run's failed records whose errors differ only in particulars.
type Cause struct {
	ID           string `json:"id"`
	Error        string `json:"error" doc:"That of the first record"`
	Count        int    `json:"count"`
	LeftToResume int    `json:"left_to_resume"`
	Examples     []int  `json:"examples" nullable:"false" doc:"The indexes of its first few records"`
}

func causeOf(c models.Cause) Cause {
	return Cause{ID: c.ID, Error: c.Error, Count: c.Count, LeftToResume: c.Left(), Examples: c.Examples}
}

type selection struct {
	Records optional[[]*int]   `json:"records,omitempty" doc:"The indexes of the records to resume"`
	Keys    optional[[]string] `json:"keys,omitempty" doc:"The keys of the records to resume"`
	Cause   optional[string]   `json:"cause,omitempty" doc:"The id of one of the run's causes"`
}

// chosen refuses a field that names nothing, which a script that found nothing would send, and which must not mean all.
func (s *selection) chosen() (control.Selection, error) {
	if s == nil {
		return control.Selection{}, nil
	}
	records := s.Records.value
	if slices.Contains(records, nil) {
		return control.Selection{}, fault.Errorf(fault.Invalid, "records cannot hold null; it is a list of indexes")
	}
	if !s.Records.given && !s.Keys.given && !s.Cause.given {
		return control.Selection{}, nil
	}
	return control.Selection{Indexes: each(records, func(index *int) int { return *index }), Keys: s.Keys.value, Cause: s.Cause.value}, nil
}

type resumeInput struct {
	ID   string `path:"id"`
	Body *selection
}

func (s *server) resumeRun(ctx context.Context, in *resumeInput) (Job, error) {
	id, err := models.ParseID("run", in.ID)
	if err != nil {
		return Job{}, err
	}
	chosen, err := in.Body.chosen()
	if err != nil {
		return Job{}, err
	}
	job, err := s.Control.Resume(ctx, auth.ActorOf(ctx), id, chosen)
	return JobOf(job), err
}
