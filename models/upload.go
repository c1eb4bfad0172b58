package models

import (
	"context"
	"time"

	"github.com/baton/baton/models/status"
)

// UploadChunk is the most bytes in one row of an upload, which keeps each transaction short.
const UploadChunk = 1 << 20

// Upload is a file that came with a job. It is kept in the store, so that any worker can read it.
type Upload struct {
	ID   ID
	Name string
	Size int64
	// Whole is false while the upload arrives, and again while it is removed.
	Whole bool
	// TouchedAt is when its last chunk came.
	TouchedAt Instant
}

type uploadChunk struct {
	UploadID ID
	Start    int64
	Data     []byte
}

// Upload finds an upload by id.
func (r Reader) Upload(id ID) (Upload, error) {
	return one[Upload](r.db.Where("id = ? AND whole = ?", id, true), "upload", id.String())
}

// UploadFrom returns the chunk of an upload that starts at an offset.
func (r Reader) UploadFrom(id ID, start int64) ([]byte, error) {
	chunk, err := one[uploadChunk](r.db.Where("upload_id = ? AND start = ?", id, start), "upload", id.String())
	return chunk.Data, err
}

// HoldUpload is Upload, and keeps it from being removed until the transaction ends.
func (tx *Tx) HoldUpload(id ID) (Upload, error) { return Reader{tx.forUpdate()}.Upload(id) }

// AddUpload stores a new upload, as yet empty.
func (tx *Tx) AddUpload(upload Upload) error { return tx.db.Create(&upload).Error }

// ExtendUpload adds a chunk to the end of an upload; last makes it whole.
func (tx *Tx) ExtendUpload(id ID, data []byte, last bool) (upload Upload, err error) {
	if upload, err = one[Upload](tx.forUpdate().Where("id = ? AND touched_at > 0", id), "upload", id.String()); err != nil {
		return upload, err
	}
	if len(data) > 0 {
		if err := tx.db.Create(&uploadChunk{id, upload.Size, data}).Error; err != nil {
			return upload, err
		}
	}
	upload.Size, upload.Whole, upload.TouchedAt = upload.Size+int64(len(data)), last, tx.Now()
	return upload, tx.db.Select("size", "whole", "touched_at").Updates(&upload).Error
}

// unwanted is the condition that no job has run with an upload, or will.
const unwanted = "NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.upload_id = uploads.id AND jobs.status <> '" + string(status.JobCancelled) + "')"

// RemoveAbandonedUploads removes the uploads that no job wants and that are over a day old.
func (s *Store) RemoveAbandonedUploads(ctx context.Context) error {
	before := At(s.Now()).Add(-24 * time.Hour)
	abandoned, err := all[Upload](s.Read(ctx).db.Where("touched_at < ?", before).Where(unwanted).Limit(MaxLimit))
	for _, upload := range abandoned {
		if err := s.RemoveUpload(ctx, upload.ID); err != nil {
			return err
		}
	}
	return err
}

// RemoveUpload removes an upload, a few chunks at a time, unless a job wants it.
// One that is left half removed counts as abandoned long ago.
func (s *Store) RemoveUpload(ctx context.Context, id ID) (err error) {
	for more := true; more && err == nil; {
		more, err = Change(ctx, s, func(tx *Tx) (bool, error) { return tx.shrinkUpload(id) })
	}
	return err
}

func (tx *Tx) shrinkUpload(id ID) (more bool, err error) {
	// The lock comes first, so that the second look sees a job that was being scheduled.
	if _, err := all[Upload](tx.forUpdate().Where("id = ?", id)); err != nil {
		return false, err
	}
	found, err := all[Upload](tx.db.Where("id = ?", id).Where(unwanted))
	if len(found) == 0 {
		return false, err
	}
	rest := Upload{ID: id, Size: max(found[0].Size-4*UploadChunk, 0)}
	if err := tx.db.Where("upload_id = ? AND start >= ?", id, rest.Size).Delete(&uploadChunk{}).Error; err != nil {
		return false, err
	}
	if rest.Size == 0 {
		return false, tx.db.Delete(&rest).Error
	}
	return true, tx.db.Select("size", "whole", "touched_at").Updates(&rest).Error
}
