package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/sources"
)

// ledger returns the run's record of its files.
func (o *owner) ledger() sources.Ledger { return fileLedger{o} }

// fileLedger keeps it in the store. Each write is fenced, and safe to repeat.
type fileLedger struct{ *owner }

func (l fileLedger) MayTake() bool { return l.run.Origin != status.FromTest }

func (l fileLedger) Upload() (*sources.Upload, error) {
	id := l.trigger.UploadID
	if id.IsZero() {
		return nil, nil
	}
	upload, err := read(l.going, l.Engine, "reading an upload", func(r models.Reader) (models.Upload, error) { return r.Upload(id) })
	return &sources.Upload{Name: upload.Name, Size: upload.Size, CopyTo: func(w io.Writer) error {
		for start := int64(0); start < upload.Size; start += models.UploadChunk {
			data, err := read(l.going, l.Engine, "reading an upload", func(r models.Reader) ([]byte, error) { return r.UploadFrom(id, start) })
			if err == nil {
				_, err = w.Write(data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}, err
}

func (l fileLedger) Take(file sources.Taken) (_ sources.Taken, ok bool, err error) {
	var taken models.TakenFile
	err = l.fenced("taking a file", func(tx *models.Tx, _ models.Run) (err error) {
		taken, ok, err = l.take(tx, l.rowOf(file))
		return err
	})
	if fault.CodeOf(err) == fault.Conflict {
		return file, false, nil
	}
	return l.entryOf(taken), ok, err
}

func (l fileLedger) take(tx *models.Tx, wanted models.TakenFile) (_ models.TakenFile, ok bool, err error) {
	row, held, err := tx.LockHeldFile(wanted.FileKey)
	if err != nil {
		return row, false, err
	}
	if !held {
		return wanted, true, tx.AddTakenFile(wanted)
	}
	if row.HolderID == l.run.ID {
		return row, true, nil
	}
	holder, err := tx.Run(row.HolderID)
	if err != nil || !holder.Status.Finished() {
		return row, false, err
	}
	if holder.ID == row.RunID && holder.Phase == models.Fetching {
		if err := tx.DropTakenFile(row); err != nil {
			return row, false, err
		}
		return wanted, true, tx.AddTakenFile(wanted)
	}
	row.HolderID = l.run.ID
	return row, true, tx.SaveTakenFile(row)
}

func (l fileLedger) Save(file sources.Taken) (bool, error) {
	var event models.TriggerEvent
	var err error
	if file.Fate == sources.Moved {
		if event, err = l.event(); err != nil && fault.CodeOf(err) != fault.NotFound { // retention may have removed the first run
			return false, err
		}
	}
	err = l.fenced("noting a file", func(tx *models.Tx, _ models.Run) error {
		if err := tx.SaveTakenFile(l.rowOf(file)); err != nil || event.Name != file.Path {
			return err
		}
		// The file is new if it is put back, even before the watch has seen that it went.
		return tx.ForgetFileOf(event)
	})
	if fault.CodeOf(err) == fault.Conflict {
		return false, nil
	}
	return err == nil, err
}

func (l fileLedger) Drop(file sources.Taken) error {
	return l.fenced("letting go of a file", func(tx *models.Tx, _ models.Run) error { return tx.DropTakenFile(l.rowOf(file)) })
}

func (l fileLedger) Own() ([]sources.Taken, error) { return l.filesOf(l.run.ID) }

func (l fileLedger) filesOf(run models.ID) (entries []sources.Taken, err error) {
	rows, err := read(l.going, l.Engine, "reading a run's files", func(r models.Reader) ([]models.TakenFile, error) { return r.TakenFiles(run) })
	for _, row := range rows {
		entries = append(entries, l.entryOf(row))
	}
	return entries, err
}

// Earlier goes back through the runs that were tried again, to the one that took files.
func (l fileLedger) Earlier() ([]sources.Taken, error) {
	for id := l.run.SourceRunID; !id.IsZero(); {
		run, err := read(l.going, l.Engine, "reading an earlier run", func(r models.Reader) (models.Run, error) { return r.Run(id) })
		if err != nil {
			return nil, err
		}
		if run.Phase != models.Fetching {
			if entries, err := l.inherit(run.ID); err != nil || len(entries) > 0 {
				return entries, err
			}
		}
		id = run.SourceRunID
	}
	return nil, nil
}

// inherit lists a sealed run's files, and makes this run the holder of those that are still held.
func (l fileLedger) inherit(run models.ID) ([]sources.Taken, error) {
	entries, err := l.filesOf(run)
	for _, file := range entries {
		if err == nil && file.Fate == sources.Held {
			err = l.fenced("taking over a file", func(tx *models.Tx, _ models.Run) error { return l.takeOver(tx, l.rowOf(file)) })
		}
	}
	if err == nil {
		entries, err = l.filesOf(run) // another run may have moved some meanwhile
	}
	return slices.DeleteFunc(entries, func(file sources.Taken) bool { return file.Fate == sources.Returned }), err
}

func (l fileLedger) takeOver(tx *models.Tx, file models.TakenFile) error {
	row, held, err := tx.LockHeldFile(file.FileKey)
	if err != nil || !held || row.RunID != file.RunID {
		return err
	}
	if _, ok, err := l.take(tx, file); ok || err != nil {
		return err
	}
	return fmt.Errorf("run %s is moving %s just now; requeue again when it has", row.HolderID, file.Path)
}

func (l fileLedger) rowOf(file sources.Taken) models.TakenFile {
	key, target := sha256.Sum256([]byte(file.Address)), sha256.Sum256([]byte(file.TargetAddress))
	row := models.TakenFile{
		RunID: l.run.ID, FileKey: key[:], HolderID: l.run.ID, Fate: string(file.Fate), Connection: file.Connection,
		Address: file.Address, Path: file.Path, Folder: file.Folder, Target: file.Target, Size: file.Size, Digest: file.Digest,
	}
	if file.Foreign {
		row.RunID, _ = models.ParseID("run", file.Run) // entryOf wrote it
	}
	if file.Fate == sources.Held {
		if row.Hold = row.FileKey; file.TargetAddress != "" {
			row.TargetHold = target[:]
		}
	}
	return row
}

func (l fileLedger) entryOf(row models.TakenFile) sources.Taken {
	return sources.Taken{
		Run: row.RunID.String(), Foreign: row.RunID != l.run.ID, Fate: sources.Fate(row.Fate), Connection: row.Connection,
		Address: row.Address, Path: row.Path, Folder: row.Folder, Target: row.Target, Size: row.Size, Digest: row.Digest,
	}
}
