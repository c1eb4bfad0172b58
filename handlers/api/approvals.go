package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

// Approval is a question that holds one record until a person answers it.
type Approval struct {
	ID        string          `json:"id"`
	Process   string          `json:"process"`
	RunID     string          `json:"run_id"`
	Index     int             `json:"index" doc:"The record that it holds; -1 for before, -2 for after"`
	Key       string          `json:"key"`
	Step      string          `json:"step"`
	Message   string          `json:"message"`
	Approvers []string        `json:"approvers" nullable:"false" doc:"Who may answer; empty for any operator"`
	Status    status.Approval `json:"status"`
	AskedAt   *string         `json:"asked_at" format:"date-time"`
	ExpiresAt *string         `json:"expires_at" format:"date-time"`
	DecidedAt *string         `json:"decided_at" format:"date-time"`
	DecidedBy string          `json:"decided_by"`
	Comment   string          `json:"comment"`
}

func approvalOf(a models.Approval) Approval {
	return Approval{
		ID: a.ID.String(), Process: a.Process, RunID: a.RunID.String(), Index: a.Index, Key: a.Key, Step: a.Step, Message: a.Message,
		Approvers: append([]string{}, a.Approvers...), Status: a.Status, AskedAt: timeOf(a.AskedAt), ExpiresAt: timeOf(a.ExpiresAt),
		DecidedAt: timeOf(a.DecidedAt), DecidedBy: a.DecidedBy, Comment: a.Comment,
	}
}

type approvalStatus status.Approval

const anyStatus = "all"

func (approvalStatus) Schema(huma.Registry) *huma.Schema {
	return oneOf(append(status.Approvals(), anyStatus))
}

type approvalQuery struct {
	Process string         `query:"process"`
	Run     string         `query:"run"`
	Status  approvalStatus `query:"status" default:"open"`
	Paging
}

type verdict struct {
	Comment string `json:"comment,omitempty"`
}

type answerInput struct {
	ID   string `path:"id"`
	Body *verdict
}

func (s *server) approvalRoutes() {
	handle(s, route{at: "GET /approvals", role: accounts.Viewer, id: "listApprovals", summary: "List open approvals, oldest first, or others, newest first"}, s.listApprovals)
	handle(s, route{at: "GET /approvals/{id}", role: accounts.Viewer, id: "getApproval", summary: "Get an approval"}, s.getApproval)
	handle(s, route{at: "POST /approvals/{id}/approve", role: accounts.Operator, id: "approve", summary: "Let an approval's record go on"}, answer(s.Control.Approve))
	handle(s, route{at: "POST /approvals/{id}/reject", role: accounts.Operator, id: "reject", summary: "Fail an approval's step"}, answer(s.Control.Reject))
}

func (s *server) listApprovals(ctx context.Context, in *approvalQuery) (list List[Approval], err error) {
	read, wanted := s.Store.Read(ctx), status.Approval(in.Status)
	if err := checkProcess(read, in.Process); err != nil {
		return list, err
	}
	filter := models.ApprovalFilter{Process: in.Process, NewestFirst: wanted != status.ApprovalOpen}
	if wanted != anyStatus {
		filter.Statuses = only(wanted)
	}
	if in.Run != "" {
		run, err := findRun(read, in.Run)
		if err != nil {
			return list, badFilter(err)
		}
		filter.RunID = run.ID
	}
	page, err := read.ApprovalsAsOf(s.now(), filter, in.paging())
	return listOf(page, approvalOf), err
}

func (s *server) getApproval(ctx context.Context, in *byID) (Approval, error) {
	id, err := models.ParseID("approval", in.ID)
	if err != nil {
		return Approval{}, err
	}
	approval, err := s.Store.Read(ctx).Approval(id)
	return approvalOf(approval.AsOf(s.now())), err
}

func answer(give func(context.Context, accounts.Actor, models.ID, string) (models.Approval, error)) func(context.Context, *answerInput) (Approval, error) {
	return func(ctx context.Context, in *answerInput) (Approval, error) {
		id, err := models.ParseID("approval", in.ID)
		if err != nil {
			return Approval{}, err
		}
		if in.Body == nil {
			in.Body = new(verdict)
		}
		approval, err := give(ctx, auth.ActorOf(ctx), id, in.Body.Comment)
		return approvalOf(approval), err
	}
}
