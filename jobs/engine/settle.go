package engine

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/sources"
)

// needsSettling reports whether anything stands between the seal and the first step.
func (o *owner) needsSettling() bool { return o.settler() != nil || o.remembers() }

// settler is the source, if the run read it and it has something to put away.
func (o *owner) settler() sources.Settler {
	if o.resuming() || o.trigger.Rows != nil || o.run.Origin == status.FromTest {
		return nil
	}
	settler, _ := o.process.SourceKind().(sources.Settler)
	return settler
}

// settle lets the source put away what it has read, and takes the records' keys. All of it is safe to repeat.
func (o *owner) settle() error {
	if err := o.going.Err(); err != nil {
		return o.unlessHalted(err)
	}
	if settler := o.settler(); settler != nil {
		if err := settler.Settle(o.going, o.sourceCall()); err != nil {
			return o.unlessHalted(err)
		}
	}
	for from := 0; o.run.Phase == models.Settling; {
		var next int
		var settled models.Run
		err := o.fencedAfter("settling a run", nil, o.lockKeys, func(tx *models.Tx, run models.Run) (err error) {
			if next = run.Total; o.remembers() {
				if next, err = o.takeKeys(tx, &run, from); err != nil {
					return err
				}
			}
			if run.Commits++; next == run.Total {
				run.Phase = models.Working
			}
			settled = run
			return tx.SaveRun(run)
		})
		if err != nil || o.going.Err() != nil {
			return o.unlessHalted(err)
		}
		from, o.run.Phase, o.tally = next, settled.Phase, settled.Tally
	}
	return nil
}
