package engine

import (
	"context"
	"fmt"

	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

func (o *owner) loadProcess() error {
	err := o.outlast(o.life.stepping, "reading a run's process", func(ctx context.Context) (err error) {
		o.process, err = o.Catalog.Definition(ctx, o.run.Process, o.run.Version)
		return err
	})
	if err != nil {
		return o.unlessHalted(err)
	}
	return nil
}

// prepare gathers what the run's steps work with. Whatever is missing fails the run before any of them.
func (o *owner) prepare() error {
	err := o.outlast(o.going, "preparing a run", func(ctx context.Context) error {
		if err := o.connect(ctx); err != nil {
			return err
		}
		return o.buildScope(o.Store.Read(ctx))
	})
	if err != nil {
		return o.unlessHalted(err)
	}
	named := len(o.tally.Steps) > 0
	for _, step := range o.process.All() {
		if conditional, ok := step.Kind.(steps.Conditional); ok && !step.Disabled && o.asked(step) && !o.leftOut(step) {
			if err := conditional.Ready(o.env); err != nil {
				return broke(fmt.Errorf("step %s: %w", step.ID, err))
			}
		}
		if !named {
			o.tally.Steps = append(o.tally.Steps, models.StepTally{
				ID: step.ID, Title: step.Title, Kind: step.KindName, Stage: step.Stage, Changes: step.Effect() == steps.Changes,
			})
		}
	}
	return nil
}

func (o *owner) connect(ctx context.Context) error {
	needs := o.process.Needs()
	if tested := o.tested(); o.replaying() {
		needs = tested.Needs
	}
	if len(needs) == 0 {
		return nil
	}
	connections, err := o.Catalog.Resolve(ctx, needs)
	if err != nil {
		return err
	}
	o.env, o.limited = o.Env.With(connections), map[string]bool{}
	for _, c := range connections {
		o.limited[c.Name] = c.RateLimit != ""
	}
	return nil
}

func (o *owner) buildScope(r models.Reader) (err error) {
	if o.trigger.TriggeredAt == 0 {
		found, err := r.Trigger(o.run.JobID)
		if err != nil {
			return err
		}
		o.trigger = found
	}
	var payload any
	if o.payload, err = o.shared.revealJSON(o.trigger.Payload, o.trigger.Sealed); err == nil {
		payload, err = o.shared.reveal(o.payload, nil)
	}
	if err != nil {
		return fmt.Errorf("reading the payload: %w", err)
	}
	o.scope = expression.Scope{
		Vars:    o.process.Variables,
		Steps:   map[string]any{},
		Trigger: map[string]any{"payload": payload, "timestamp": o.trigger.TriggeredAt.Time()},
		Run: map[string]any{
			"id": o.run.ID.String(), "url": o.URL + "/runs/" + o.run.ID.String(), "started_at": o.run.StartedAt.Time(),
			"last_success_at": nil, "last_output": nil,
		},
		Now: o.Store.Now,
	}
	if !o.process.LooksBack {
		return nil
	}
	last, err := r.LastSuccess(o.run)
	if err != nil || last.ID.IsZero() {
		return err
	}
	o.scope.Run["last_success_at"] = last.ReadAt.Time()
	o.scope.Run["last_output"], err = o.shared.outputOf(r, last.ID)
	return err
}

// outputOf returns a finished run's output, or nil if it has none.
func (v *veil) outputOf(r models.Reader, run models.ID) (any, error) {
	found, err := r.RecordsAt(run, models.OutputIndex)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return v.reveal(found[0].Input, found[0].Sealed)
}
