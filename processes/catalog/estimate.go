package catalog

import (
	"context"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
	"github.com/baton/baton/processes/steps"
)

// Estimate is what a run books if every record takes every step, each at the first attempt.
type Estimate struct {
	Each, Once decimal.Decimal
	// Varies says that the cost hangs on data, so the amounts are those of a sample or of an earlier run.
	Varies bool
}

// For is the cost of a run of so many records.
func (e Estimate) For(records int) decimal.Decimal {
	return e.Once.Add(e.Each.Mul(decimal.NewFromInt(int64(records))))
}

// IsZero reports whether nothing has a cost.
func (e Estimate) IsZero() bool { return e.Each.IsZero() && e.Once.IsZero() && !e.Varies }

// Estimate adds up the costs of some steps and of the children that they start. What hangs on data is worked out on the scope.
func (c *Catalog) Estimate(ctx context.Context, of []*definition.Step, dry bool, scope *expression.Scope) (Estimate, error) {
	return estimator{c, map[string]Estimate{}}.steps(ctx, of, dry, scope)
}

type estimator struct {
	*Catalog
	// runs holds one run's cost of each child, as Once.
	runs map[string]Estimate
}

func (e estimator) steps(ctx context.Context, of []*definition.Step, dry bool, scope *expression.Scope) (total Estimate, _ error) {
	for _, step := range of {
		if _, waits := step.Kind.(steps.Inside); dry && (waits || step.Effect() == steps.Changes) {
			continue
		}
		one, err := e.child(ctx, step.Child())
		if err != nil {
			return total, err
		}
		own, _ := step.Cost.For(scope) // without a sample, a template's cost is only known to vary
		one.Once, one.Varies = one.Once.Add(own.Decimal()), one.Varies || !step.Cost.Template.IsZero()
		if !step.ForEach.IsZero() && !one.IsZero() {
			items, _ := step.ForEach.Eval(scope)
			list, _ := items.([]any)
			one.Once, one.Varies = one.Once.Mul(decimal.NewFromInt(int64(max(len(list), 1)))), true
		}
		if total.Varies = total.Varies || one.Varies; step.Stage == status.EachRecord {
			total.Each = total.Each.Add(one.Once)
		} else {
			total.Once = total.Once.Add(one.Once)
		}
	}
	return total, nil
}

func (e estimator) child(ctx context.Context, name string) (Estimate, error) {
	if known, ok := e.runs[name]; ok || name == "" {
		return known, nil
	}
	e.runs[name] = Estimate{} // ends a loop of children
	child, err := e.Published(ctx, name)
	if err != nil || child == nil {
		return Estimate{}, err
	}
	run, err := e.steps(ctx, Enabled(child), false, &expression.Scope{Vars: child.Variables})
	if err != nil {
		return run, err
	}
	records, exact, err := e.Records(ctx, child)
	e.runs[name] = Estimate{Once: run.For(max(records, 1)), Varies: run.Varies || !exact && !run.Each.IsZero()}
	return e.runs[name], err
}

// Enabled lists the steps that a run of a process takes.
func Enabled(process *definition.Process) (enabled []*definition.Step) {
	for _, step := range process.All() {
		if !step.Disabled {
			enabled = append(enabled, step)
		}
	}
	return enabled
}

// Records is how many records a process's source gives: exactly, or as the last run that had any suggests; 0 if there is no telling.
func (c *Catalog) Records(ctx context.Context, process *definition.Process) (records int, exact bool, err error) {
	if rows, ok := process.Source.Kind.(*sources.Rows); ok {
		return len(rows.Records), true, nil
	}
	last, err := c.store.Read(ctx).NewestWithRecords(process.Name)
	return last.Total, false, err
}
