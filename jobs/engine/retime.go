package engine

import (
	"context"
	"slices"

	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

// retiming is what has been edited, since the run that is resumed, of what sets due times.
// Those times are worked out again, so that a fix takes effect; all others are kept.
type retiming struct {
	expression bool
	// waits are step ids.
	waits []string
}

func (o *owner) findRetiming() error {
	source, err := o.earlierRun(o.run)
	if err != nil || source.Version == o.run.Version {
		return err
	}
	return o.outlast(o.going, "reading an earlier version", func(ctx context.Context) error {
		old, err := o.Catalog.Definition(ctx, source.Process, source.Version)
		if err == nil {
			o.retimed = retimingBetween(old, o.process)
		}
		return err
	})
}

// formula is an expression or a template.
type formula interface {
	String() string
	References() []expression.Reference
}

func retimingBetween(old, current *definition.Process) (r retiming) {
	edited := func(was, is formula) bool {
		return was.String() != is.String() || slices.ContainsFunc(is.References(), func(read expression.Reference) bool {
			return read.Root == "vars" && variable(old, read.Name) != variable(current, read.Name)
		})
	}
	r.expression = edited(old.Schedule.Expression, current.Schedule.Expression)
	earlier := waitsOf(old)
	for id, wait := range waitsOf(current) {
		if was := earlier[id]; was == nil || edited(was.For, wait.For) || edited(was.Until, wait.Until) {
			r.waits = append(r.waits, id)
		}
	}
	return r
}

// variable gives one variable as text; with no name, all of them.
func variable(process *definition.Process, name string) string {
	if name == "" {
		return expression.Text(process.Variables)
	}
	return expression.Text(process.Variables[name])
}

func waitsOf(process *definition.Process) map[string]*steps.Wait {
	waits := map[string]*steps.Wait{}
	for _, step := range process.All() {
		if wait, ok := step.Kind.(*steps.Wait); ok {
			waits[step.ID] = wait
		}
	}
	return waits
}
