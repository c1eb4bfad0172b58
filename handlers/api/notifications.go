package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

// Notice is one message to one e-mail address or webhook.
type Notice struct {
	ID            string        `json:"id" doc:"Also the Idempotency-Key of a webhook's request"`
	Process       string        `json:"process"`
	RunID         string        `json:"run_id"`
	Event         status.Event  `json:"event"`
	Count         int           `json:"count" doc:"How many runs, records, approvals or slots it tells of"`
	To            string        `json:"to" doc:"An e-mail address, or a webhook's name, connection or host"`
	Subject       string        `json:"subject"`
	Cause         string        `json:"cause"`
	Status        status.Notice `json:"status"`
	Attempts      int           `json:"attempts"`
	Error         string        `json:"error" doc:"Why the last attempt failed, or why it was dropped"`
	CreatedAt     *string       `json:"created_at" format:"date-time"`
	AttemptedAt   *string       `json:"attempted_at" format:"date-time" doc:"When the last attempt ended; of a sent notice, when it was sent"`
	NextAttemptAt *string       `json:"next_attempt_at" format:"date-time"`
}

func noticeOf(n models.Notice) Notice {
	return Notice{
		ID: n.ID.String(), Process: n.Process, RunID: n.Content.RunID.String(), Event: n.Event, Count: n.Content.Count, To: n.Label,
		Subject: n.Content.Subject, Cause: n.Content.Cause, Status: n.Status, Attempts: n.Attempts, Error: n.Error,
		CreatedAt: timeOf(n.MadeAt), AttemptedAt: timeOf(n.TriedAt), NextAttemptAt: timeOf(n.DueAt),
	}
}

type noticeStatus status.Notice

func (noticeStatus) Schema(huma.Registry) *huma.Schema { return oneOf(status.Notices()) }

type noticeQuery struct {
	Process string       `query:"process"`
	Status  noticeStatus `query:"status"`
	Paging
}

func (s *server) notificationRoutes() {
	s.recipientRoutes()
	handle(s, route{at: "GET /notices", role: accounts.Viewer, id: "listNotices", summary: "List notices, newest first"}, s.listNotices)
	handle(s, route{at: "POST /notices/{id}/retry", role: accounts.Operator, id: "retryNotices", summary: "Try every undelivered notice to this one's recipient now"},
		command("notice", s.Notifier.RetryNotices, noticeOf))
	handle(s, route{at: "POST /notices/{id}/drop", role: accounts.Operator, id: "dropNotices", summary: "Give up every undelivered notice to this one's recipient"},
		command("notice", s.Notifier.DropNotices, noticeOf))
}

func (s *server) listNotices(ctx context.Context, in *noticeQuery) (list List[Notice], err error) {
	read := s.Store.Read(ctx)
	if err := checkProcess(read, in.Process); err != nil {
		return list, err
	}
	page, err := read.Notices(models.NoticeFilter{Process: in.Process, Statuses: only(status.Notice(in.Status))}, in.paging())
	return listOf(page, noticeOf), err
}
