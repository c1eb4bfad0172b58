package models

import (
	"time"

	"gorm.io/gorm/clause"
)

// A worker reports every Heartbeat, and is taken for dead after three missed ones.
const (
	Heartbeat     = 5 * time.Second
	workerSilence = 3 * Heartbeat
	workerMemory  = 24 * time.Hour
)

// Worker is a process that runs jobs.
type Worker struct {
	ID        ID
	Host      string
	StartedAt Instant
	SeenAt    Instant
	// UpSince is when its unbroken contact with the store began; 0 if it has none.
	UpSince Instant
}

// LiveWorkers lists the workers that have reported lately.
func (r Reader) LiveWorkers(now Instant) ([]Worker, error) {
	return all[Worker](r.db.Where("seen_at >= ?", now.Add(-workerSilence)).Order("id"))
}

// SaveWorker records a worker's heartbeat.
func (tx *Tx) SaveWorker(w Worker) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&w).Error
}

// RemoveWorker forgets a worker that has shut down, and any that died long ago.
func (tx *Tx) RemoveWorker(id ID) error {
	return tx.db.Where("id = ? OR seen_at < ?", id, tx.Now().Add(-workerMemory)).Delete(&Worker{}).Error
}
