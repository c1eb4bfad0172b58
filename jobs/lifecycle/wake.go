package lifecycle

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// Wake makes a parked record due now. The run's lock orders it against the
// park and against the owner's leaving, so the wake cannot fall between them.
func (l *Locked) Wake(index int) error {
	if l.Run.Status.Finished() {
		return nil
	}
	if err := l.tx.WakeRecord(l.Run.ID, index); err != nil {
		return err
	}
	return l.signal()
}

// WakeAll is Wake for the records whose note begins with a reason. It reports whether there were any.
func (l *Locked) WakeAll(reason string) (bool, error) {
	woken, err := l.tx.WakeRecords(l.Run.ID, reason)
	if err != nil || !woken {
		return false, err
	}
	return true, l.signal()
}

func (l *Locked) signal() error {
	if l.Run.Signals++; l.Run.Claim.IsZero() && l.Run.Halt == "" {
		return l.continueAt(l.tx.Now())
	}
	return l.tx.SaveRun(l.Run)
}

// WakeParent tells the record that waits for a child, if one does, that the child has ended.
func WakeParent(tx *models.Tx, child models.Lineage) error {
	if !child.Awaited || child.ParentRunID.IsZero() {
		return nil
	}
	parent, err := LockByID(tx, child.ParentRunID)
	if fault.CodeOf(err) == fault.NotFound {
		return nil // it finished first, and its time to be kept is over
	}
	if err != nil {
		return err
	}
	return parent.Wake(child.ParentIndex)
}

// stopChildren stops the children that the run was waiting for.
func (l *Locked) stopChildren(by string) error {
	if err := l.tx.CancelAwaitedJobs(l.Run.ID); err != nil {
		return err
	}
	children, err := l.tx.AwaitedRuns(l.Run.ID)
	if err != nil {
		return err
	}
	for _, child := range children {
		locked, err := Lock(l.tx, child)
		if err != nil {
			return err
		}
		if err := locked.Halt(models.HaltStop, by); err != nil {
			return err
		}
	}
	return nil
}
