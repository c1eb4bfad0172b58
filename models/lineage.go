package models

import (
	"database/sql/driver"

	"gorm.io/gorm"

	"github.com/baton/baton/models/status"
)

// Lineage says which run a job, and then its run, was started by. It is zero if none.
type Lineage struct {
	ParentRunID ID
	// ParentIndex is the parent's record whose step made the job.
	ParentIndex int
	// Awaited says that this record is parked until the run has finished. A person's Resume of such a run keeps it, with no parent.
	Awaited bool
	// Depth counts the runs above it.
	Depth int
	// Remedial marks a remediation and all that stems from it, none of which causes another.
	Remedial bool
	// ByHand says that a person's Resume is behind it, which alone repeats a step whose outcome is unknown.
	ByHand bool
}

// Selection says which records a Resume takes; zero is all that are left.
type Selection struct {
	Indexes []int `json:"indexes,omitempty"`
	// Cause is the id of one of the run's causes.
	Cause string `json:"cause,omitempty"`
}

// IsZero reports whether nothing is singled out.
func (s Selection) IsZero() bool { return len(s.Indexes) == 0 && s.Cause == "" }

// Value implements driver.Valuer.
func (s Selection) Value() (driver.Value, error) { return jsonValue(s, s.IsZero()) }

// Scan implements sql.Scanner.
func (s *Selection) Scan(stored any) error { return scanJSON(s, stored) }

// GormDataType tells GORM that a selection is one column.
func (Selection) GormDataType() string { return "bytes" }

func childJobs(db *gorm.DB, parent ID) *gorm.DB { return jobs(db).Where("parent_run_id = ?", parent) }

// ChildJobs lists the jobs that a run's steps, or its failure, have made, oldest first.
func (r Reader) ChildJobs(parent ID, paging Paging) (Page[Job], error) {
	return byAge(childJobs(r.db, parent), paging, true, func(j Job) ID { return j.ID })
}

// CancelAwaitedJobs cancels the children that a run waits for and that have not started.
func (tx *Tx) CancelAwaitedJobs(parent ID) error {
	return childJobs(tx.db, parent).Where("awaited = ? AND status = ?", true, status.JobScheduled).Update("status", status.JobCancelled).Error
}

// AwaitedRuns lists the unfinished children that a run waits for.
func (r Reader) AwaitedRuns(parent ID) ([]Run, error) {
	return all[Run](r.db.Where("id IN (SELECT run_id FROM jobs WHERE parent_run_id = ? AND awaited = ?) AND status IN ?",
		parent, true, status.Unfinished()).Order("id"))
}

// Progress is a job with its run, which is zero until it has started.
type Progress struct {
	Job Job
	Run Run
}

// Ended reports whether the run has finished, or will never start.
func (p Progress) Ended() bool {
	return p.Job.RunID.IsZero() && !p.Job.Unfinished() || !p.Job.RunID.IsZero() && p.Run.Status.Finished()
}

// Progress says how far a job that starts a run has come.
func (r Reader) Progress(job ID) (p Progress, err error) {
	if p.Job, err = r.Job(job); err == nil && !p.Job.RunID.IsZero() {
		p.Run, err = r.Run(p.Job.RunID)
	}
	return p, err
}
