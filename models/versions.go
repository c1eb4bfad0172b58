package models

import "gorm.io/gorm"

// Versions lists a process's published versions, newest first and without their text. It leaves out the drafts that tests ran.
func (r Reader) Versions(process string, paging Paging) (Page[Version], error) {
	return paged(r.db.Omit("source").Where("process = ? AND number > 0", process).Order("number DESC"), paging,
		func(v Version) int { return v.Number },
		func(q *gorm.DB, number int) *gorm.DB { return q.Where("number < ?", number) })
}
