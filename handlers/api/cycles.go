package api

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

// Cycle is an interval chain.
type Cycle struct {
	ID        string       `json:"id"`
	Status    status.Cycle `json:"status"`
	Reason    string       `json:"reason" doc:"Why a stopped cycle stopped"`
	RunID     string       `json:"run_id" doc:"The run that stopped it, if one did"`
	StoppedAt *string      `json:"stopped_at" format:"date-time"`
}

func cycleOf(c models.Cycle) Cycle {
	return Cycle{ID: c.ID.String(), Status: c.Status, Reason: c.Reason, RunID: c.RunID.String(), StoppedAt: timeOf(c.StoppedAt)}
}

func (s *server) cycleRoutes() {
	handle(s, route{at: "POST /cycles/{id}/dismiss", role: accounts.Operator, id: "dismissCycle", summary: "Take a stopped cycle off Needs attention"},
		command("cycle", s.Control.DismissCycle, cycleOf))
}
