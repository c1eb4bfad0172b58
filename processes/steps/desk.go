package steps

import (
	"time"
)

// Desk is Baton's own side of the steps that wait. Where one has to, it gets a
// *Park, and is run again later; the desk then remembers what was first asked.
type Desk interface {
	// WaitUntil returns nil once the time has come.
	WaitUntil(time.Time) error
	// Ask returns {by, comment} once a person has approved.
	Ask(Question) (any, error)
	// RunChild returns the child's output once it has finished.
	RunChild(child Child, allowPartial bool) (any, error)
	// ScheduleChild returns the id of the child's job.
	ScheduleChild(child Child, at time.Time) (string, error)
}

// Question is what an approval asks.
type Question struct {
	Message   string
	Approvers []string
	// Expires is 0 for never.
	Expires time.Duration
}

// Child is a run that a step asks for.
type Child struct {
	Process string
	Payload any
}

// Park is the error of a step that has to wait. Its record holds no worker meanwhile.
type Park struct {
	// Until is zero when only a signal ends the wait.
	Until time.Time
	// Reason is shown with the record.
	Reason string
}

func (p *Park) Error() string { return p.Reason }

// Inside is a Kind that reaches only into Baton's store. It has no timeout, as an outage of the store is no outcome.
type Inside interface{ Inside() }

type inside struct{}

func (inside) Inside() {}
