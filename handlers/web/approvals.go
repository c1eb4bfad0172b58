package web

import (
	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/views"
)

func showApprovals(v *visit) (err error) {
	page := views.Approvals{Frame: v.frame, Filter: models.ApprovalFilter{Process: v.field("process")}}
	if run := v.field("run"); run != "" {
		if page.Filter.RunID, err = models.ParseID("run", run); err != nil {
			return err
		}
	}
	open, past := page.Filter, page.Filter
	open.Statuses = []status.Approval{status.ApprovalOpen}
	if page.Open, err = v.read.ApprovalsAsOf(v.frame.Now, open, v.paging("cursor")); err != nil {
		return err
	}
	past.NewestFirst = true
	past.Statuses = []status.Approval{status.ApprovalApproved, status.ApprovalRejected, status.ApprovalExpired, status.ApprovalWithdrawn}
	if page.Past, err = v.read.ApprovalsAsOf(v.frame.Now, past, v.paging("past")); err != nil {
		return err
	}
	if page.Titles, err = v.titles(); err != nil {
		return err
	}
	return v.show(page)
}

// openApprovals is for the sidebar, which must be drawn even while the store is away.
func (v *visit) openApprovals() int {
	n, _ := v.read.CountOpenApprovals(v.frame.Now, models.ID{}, views.MaxOpenApprovals)
	return n
}

func (v *visit) answerForm(answer status.Approval) (page views.Answer, err error) {
	page = views.Answer{Frame: v.frame, Rejecting: answer == status.ApprovalRejected, Comment: v.text("comment")}
	if v.field("next") == "" {
		page.Back = "/approvals"
	}
	id, err := v.id("approval")
	if err != nil {
		return page, err
	}
	if page.Approval, err = v.read.Approval(id); err != nil {
		return page, err
	}
	page.Approval = page.Approval.AsOf(v.frame.Now)
	page.Of, err = v.read.Process(page.Approval.Process)
	return page, err
}

func showAnswer(answer status.Approval) handler {
	return func(v *visit) error {
		page, err := v.answerForm(answer)
		if err != nil {
			return err
		}
		return v.show(page)
	}
}

func giveAnswer(answer status.Approval) handler {
	return func(v *visit) error {
		page, err := v.answerForm(answer)
		if err != nil {
			return err
		}
		give, done := v.Control.Approve, views.Approved
		if page.Rejecting {
			give, done = v.Control.Reject, views.Rejected
		}
		switch _, err := give(v.ctx, v.frame.Actor, page.Approval.ID, page.Comment); {
		case err == nil:
			return v.redirect(page.Back, done)
		case fault.CodeOf(err) == fault.Invalid:
			page.Error = auth.MessageOf(err)
			return v.refuse(err, page)
		default:
			return err
		}
	}
}
