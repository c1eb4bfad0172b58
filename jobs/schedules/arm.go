package schedules

import (
	"encoding/binary"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/timing"
)

// locked is a schedule with what decides its next slot, locked and freshly read.
type locked struct {
	tx      *models.Tx
	process models.Process
	models.Schedule
	// job is the armed slot, or zero.
	job models.Job
	// rule is nil while there is Trouble.
	rule *timing.Rule
}

func lock(tx *models.Tx, process string, id models.ID) (*locked, error) {
	return NewRules(tx.Reader).lock(tx, process, id)
}

func (rules Rules) lock(tx *models.Tx, process string, id models.ID) (_ *locked, err error) {
	l := &locked{tx: tx}
	if l.process, err = tx.HoldProcess(process); err != nil {
		return nil, err
	}
	if l.Schedule, err = tx.LockSchedule(id); err != nil {
		return nil, err
	}
	if !l.NextJobID.IsZero() {
		if l.job, err = tx.LockJob(l.NextJobID); err != nil {
			return nil, err
		}
	}
	l.Trouble = ""
	if l.rule, err = rules.Compile(l.Rule); fault.CodeOf(err) == fault.Invalid {
		l.Trouble, err = models.Message(err.Error()), nil
	}
	return l, err
}

func (l *locked) live() bool {
	return l.rule != nil && l.Active && !l.process.Paused && (l.MaxRuns == 0 || l.Runs < l.MaxRuns)
}

// armed reports whether the job stands for a slot that the schedule, as it is now, still has.
func (l *locked) armed() bool {
	return !l.job.ID.IsZero() && l.live() && SlotAfter(l.rule, l.ScheduleSettings, l.job.RunAt-1) == l.job.RunAt
}

// rearm follows a change. It never makes a slot due now, and never drops one that has just come due.
func (l *locked) rearm() error {
	if l.armed() && l.job.RunAt <= l.tx.Now() {
		return l.tx.SaveSchedule(l.Schedule)
	}
	return l.arm(l.tx.Now())
}

// arm makes the job that of the first slot after a time, or removes it if there is none, and saves the schedule.
func (l *locked) arm(after models.Instant) error {
	slot, err := l.freeSlot(after)
	switch {
	case err != nil || slot == l.job.RunAt:
	case slot == 0:
		err, l.job = l.tx.DeleteJob(l.job.ID), models.Job{}
	case l.job.ID.IsZero():
		l.job = l.newJob(slot)
		l.job.UniqueKey = l.slotKey(slot)
		err = l.tx.AddJob(l.job)
	default:
		l.job.RunAt, l.job.UniqueKey = slot, l.slotKey(slot)
		err = l.tx.SaveJob(l.job)
	}
	if err != nil {
		return err
	}
	l.NextJobID, l.NextRunAt = l.job.ID, slot
	return l.tx.SaveSchedule(l.Schedule)
}

// freeSlot passes over the slots that have had their job: cancelled ones, and any that a clock set back would bring round again.
func (l *locked) freeSlot(after models.Instant) (models.Instant, error) {
	for l.live() {
		if after = SlotAfter(l.rule, l.ScheduleSettings, after); after == 0 {
			break
		}
		if taken, err := l.tx.KeyTaken(l.slotKey(after), l.job.ID); err != nil || !taken {
			return after, err
		}
	}
	return 0, nil
}

func (l *locked) slotKey(slot models.Instant) []byte {
	return binary.BigEndian.AppendUint64(append([]byte("slot "), l.ID[:]...), uint64(slot))
}

func (l *locked) newJob(at models.Instant) models.Job {
	return models.Job{
		ID: models.NewID(), Kind: status.RunProcess, Process: l.Process, Status: status.JobScheduled,
		RunAt: at, Origin: status.FromSchedule, ScheduleID: l.ID,
	}
}

// Rearm follows a change to a process, for the schedules that it concerns.
func Rearm(tx *models.Tx, concerned models.ScheduleFilter) error {
	all, err := tx.AllSchedules(concerned)
	if err != nil {
		return err
	}
	return rearmEach(tx, all)
}

func rearmEach(tx *models.Tx, all []models.Schedule) error {
	rules := NewRules(tx.Reader)
	for _, s := range all {
		l, err := rules.lock(tx, s.Process, s.ID)
		if fault.CodeOf(err) == fault.NotFound {
			continue
		}
		if err == nil {
			err = l.rearm()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// IsSlot reports whether a job is a schedule's slot, and not a run of it by hand.
func IsSlot(job models.Job) bool { return !job.ScheduleID.IsZero() && job.UniqueKey != nil }

// CancelSlot has cancel end a slot's job, and arms the slot after it.
func CancelSlot(tx *models.Tx, job models.Job, cancel func() error) error {
	l, err := lock(tx, job.Process, job.ScheduleID)
	if err != nil {
		return err
	}
	if err := cancel(); err != nil {
		return err
	}
	l.job = models.Job{}
	return l.arm(tx.Now())
}
