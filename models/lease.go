package models

import (
	"gorm.io/gorm"

	"github.com/baton/baton/models/status"
)

func runningJobs(db *gorm.DB) *gorm.DB { return jobs(db).Where("status = ?", status.JobRunning) }

// AbandonedJobs lists the running jobs whose lease ended before a time.
func (r Reader) AbandonedJobs(before Instant) ([]Job, error) {
	return all[Job](runningJobs(r.db).Where("lease_until < ?", before).Order("run_at, id").Limit(MaxLimit))
}

// RenewLeases extends the leases of the jobs that the claims still own, and returns those claims.
func (tx *Tx) RenewLeases(jobIDs, claims []ID, until Instant) (kept []ID, err error) {
	owned := func() *gorm.DB { return jobs(tx.db).Where("id IN ? AND claim IN ?", jobIDs, claims) }
	if err := owned().Update("lease_until", until).Error; err != nil {
		return nil, err
	}
	renewed, err := all[Job](owned())
	for _, j := range renewed {
		kept = append(kept, j.Claim)
	}
	return kept, err
}

// EndLeases ends every lease, for a store whose one server has just started.
func (tx *Tx) EndLeases() error { return runningJobs(tx.db).Update("lease_until", 0).Error }
