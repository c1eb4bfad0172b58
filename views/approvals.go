package views

import (
	"github.com/dustin/go-humanize/english"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// MaxOpenApprovals is how far the sidebar counts.
const MaxOpenApprovals = 100

// Approvals lists the open approvals, longest waiting first, and then past ones.
type Approvals struct {
	Frame
	Titles     Titles
	Filter     models.ApprovalFilter
	Open, Past models.Page[models.Approval]
}

func (Approvals) template() string { return "approvals" }

// Answer is the form that approves or rejects.
type Answer struct {
	Frame
	Approval       models.Approval
	Of             models.Process
	Rejecting      bool
	Comment, Error string
}

func (Answer) template() string { return "answer" }

// MaxComment is the most bytes in a comment.
func (Answer) MaxComment() int { return models.MaxMessage }

// MayAnswer reports whether to offer Approve and Reject.
func (f Frame) MayAnswer(approval models.Approval) bool {
	return approval.Status == status.ApprovalOpen && control.MayAnswer(f.Actor, approval)
}

// ApprovalsBadge is the sidebar's count, or empty for none.
func (f Frame) ApprovalsBadge() string {
	switch n := f.OpenApprovals(); n {
	case 0:
		return ""
	case MaxOpenApprovals:
		return number(n-1) + "+"
	default:
		return number(n)
	}
}

func approvers(approval models.Approval) string {
	if len(approval.Approvers) == 0 {
		return "any operator"
	}
	return english.WordSeries(approval.Approvers, "or")
}

// heldRecord names the record that an approval holds.
func heldRecord(approval models.Approval) string {
	return keyName(models.Record{Index: approval.Index, Key: approval.Key})
}
