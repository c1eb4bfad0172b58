package steps

import (
	"context"
	"fmt"
	"time"

	"github.com/baton/baton/processes/expression"
)

// leastNotice is how far ahead a scheduled child must be.
const leastNotice = 10 * time.Second

// Callee is the part of a step that names a child.
type Callee struct {
	inside
	Process string          `field:"process,required" short:"" max:"64" runs:"" doc:"A published process with callable: true"`
	Payload expression.Tree `field:"payload" doc:"The child's trigger.payload, and its records if it has no source"`
}

// Effect is Changes.
func (*Callee) Effect() Effect { return Changes }

// ChildName names the child.
func (c *Callee) ChildName() string { return c.Process }

func (c *Callee) child(scope *expression.Scope) (Child, error) {
	payload, err := c.Payload.Eval(scope)
	return Child{c.Process, payload}, err
}

// RunProcess runs another process and waits for it.
type RunProcess struct {
	Callee
	AllowPartial bool `field:"allow_partial" doc:"A partial child is no failure"`
}

// Run gives the child's output.
func (r *RunProcess) Run(_ context.Context, call *Call) (any, error) {
	child, err := r.child(call.Scope)
	if err != nil {
		return nil, err
	}
	return call.Desk.RunChild(child, r.AllowPartial)
}

// Preview gives {process, payload}.
func (r *RunProcess) Preview(_ context.Context, call *Call) (any, error) {
	child, err := r.child(call.Scope)
	leaveUnwritten(call.Scope, anyFile)
	return map[string]any{"process": child.Process, "payload": child.Payload}, err
}

// ScheduleProcess queues one run of another process and goes on.
type ScheduleProcess struct {
	Callee
	At expression.Template `field:"at,required" doc:"A time with its zone, or a duration from now; at least 10 seconds ahead"`
}

// Run gives {job_id}.
func (s *ScheduleProcess) Run(_ context.Context, call *Call) (any, error) {
	child, at, err := s.plan(call.Scope)
	if err != nil {
		return nil, err
	}
	id, err := call.Desk.ScheduleChild(child, at)
	if err != nil {
		return nil, err
	}
	return map[string]any{"job_id": id}, nil
}

// Preview gives {process, payload, at}.
func (s *ScheduleProcess) Preview(_ context.Context, call *Call) (any, error) {
	child, at, err := s.plan(call.Scope)
	return map[string]any{"process": child.Process, "payload": child.Payload, "at": expression.Plain(at)}, err
}

func (s *ScheduleProcess) plan(scope *expression.Scope) (child Child, at time.Time, err error) {
	if child, err = s.child(scope); err != nil {
		return child, at, err
	}
	now := scope.Now()
	// now() drops what is below a millisecond.
	if at, err = moment("at", s.At, scope); err == nil && at.Before(now.Truncate(time.Millisecond).Add(leastNotice)) {
		err = fmt.Errorf(`"at" is %s, and must be at least 10 seconds ahead; run_process runs a child now`, expression.Text(at))
	}
	return child, at, err
}
