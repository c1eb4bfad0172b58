package models

// TakenFile is a file that a run has read, or is reading, and is to move.
type TakenFile struct {
	// RunID is the run that reads it, and FileKey a digest of its Address.
	RunID   ID
	FileKey []byte
	// HolderID is the run that is to move it: that one, or a later one if it ended too soon.
	HolderID ID
	// Hold is FileKey until the file is let go, and TargetHold a digest of where it is about to go.
	// Both are unique, so no two runs take one file or one new name.
	Hold, TargetHold []byte
	Fate             string
	Connection       string `gorm:"column:connection_name"`
	Address          string
	Path             string
	Folder           string
	Target           string
	Size             int64
	Digest           []byte
}

// TakenFiles lists a run's files in name order.
func (r Reader) TakenFiles(run ID) ([]TakenFile, error) {
	return all[TakenFile](r.db.Where("run_id = ?", run).Order("path"))
}

// LockHeldFile reads the entry that holds a file, if any does.
func (tx *Tx) LockHeldFile(key []byte) (file TakenFile, held bool, err error) {
	found := tx.forUpdate().Where("hold = ?", key).Limit(1).Find(&file)
	return file, found.RowsAffected > 0, found.Error
}

// AddTakenFile stores a new entry. If the file is held already, that is a conflict.
func (tx *Tx) AddTakenFile(file TakenFile) error { return tx.db.Create(&file).Error }

// SaveTakenFile writes an entry back. If its target is held already, that is a conflict.
func (tx *Tx) SaveTakenFile(file TakenFile) error {
	return tx.db.Model(&TakenFile{}).Where("run_id = ? AND file_key = ?", file.RunID, file.FileKey).
		Select("holder_id", "hold", "target_hold", "fate", "target", "size", "digest").Updates(&file).Error
}

// DropTakenFile removes an entry.
func (tx *Tx) DropTakenFile(file TakenFile) error {
	return tx.db.Where("run_id = ? AND file_key = ?", file.RunID, file.FileKey).Delete(&TakenFile{}).Error
}
