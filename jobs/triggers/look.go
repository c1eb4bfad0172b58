package triggers

import (
	"context"
	"fmt"
	"path"
	"time"

	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/connect/files"
	"github.com/baton/baton/processes/sources"
)

// clockSlack allows for a file's time being in whole seconds, or in steps of two.
const clockSlack = 2 * time.Second

// groupSize is the most changes in one transaction, which keeps it short.
const groupSize = 256

var errStale = fault.Errorf(fault.Conflict, "the watch has changed meanwhile")

// change is what a look has to put on record about one file.
type change struct {
	file models.WatchedFile
	// arrived says that the file has stopped growing, and gets its run.
	gone, arrived bool
}

func fileOf(info files.Info, stillSince models.Instant) models.WatchedFile {
	return models.WatchedFile{Path: info.Path, Size: info.Size, Changed: info.Changed, StillSince: stillSince}
}

// look compares a folder with what its watch remembers, and starts the runs that are due. It says how long the comparing took.
func (w *watcher) look(ctx context.Context, id models.ID) (took time.Duration, err error) {
	began := time.Now()
	s, err := w.recall(ctx, id)
	if err != nil || !w.isDue(s.watch) {
		return 0, err
	}
	trouble := w.visit(ctx, s, lookTime)
	if fault.CodeOf(trouble) == fault.Unavailable || ctx.Err() != nil {
		return 0, trouble
	}
	var changes []change
	if trouble == nil {
		took = time.Since(began)
		if changes, err = w.compare(ctx, s); err != nil {
			return took, err
		}
	}
	after := s.watch
	s.conclude(&after, trouble)
	if len(changes) == 0 && after.Problem == s.watch.Problem && after.Begun == s.watch.Begun && s.ended < s.watch.LookedAt.Add(serverTicks*w.Tick) {
		return took, nil
	}
	return took, w.record(ctx, s, changes, func(watch *models.StoredTrigger) { s.conclude(watch, trouble) })
}

func (w *watcher) recall(ctx context.Context, id models.ID) (s *survey, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	s = new(survey)
	if s.watch, err = w.Store.Read(ctx).StoredTrigger(id); err != nil {
		return nil, err
	}
	known, err := w.Store.Read(ctx).WatchedFiles(id)
	s.known = make(map[string]models.WatchedFile, len(known))
	for _, file := range known {
		s.known[file.Path] = file
	}
	return s, err
}

// compare lists the changes, with the arrivals in name order.
func (w *watcher) compare(ctx context.Context, s *survey) (changes []change, err error) {
	var still []models.WatchedFile
	for _, info := range s.found.Files {
		switch file := s.known[info.Path]; {
		case !s.knows(info) && s.wasThere(info):
			changes = append(changes, change{file: fileOf(info, 0)})
		case !s.knows(info):
			changes = append(changes, change{file: fileOf(info, s.ended)})
		case file.StillSince != 0 && s.began.Sub(file.StillSince) >= s.watch.Quiet:
			still = append(still, file)
		}
		delete(s.known, info.Path)
	}
	for _, file := range s.known {
		changes = append(changes, change{file: file, gone: true})
	}
	if len(still) == 0 {
		return changes, nil
	}
	source, err := w.fileSource(ctx, s.watch.Process)
	for _, file := range still {
		// The run gets one chance at its file, so it is the watch that waits for what the source asks.
		if source == nil || s.began.Sub(file.StillSince) >= source.MinAge && (file.Size > 0 || !source.NeedsContent(file.Path)) {
			changes = append(changes, change{file: file, arrived: true})
		}
	}
	return changes, err
}

// wasThere judges by a file's own time, which is all there is to go by if the folder was missing when the watch was added.
func (s *survey) wasThere(info files.Info) bool {
	return !s.watch.Begun && !s.watch.IncludeExisting && time.Unix(0, info.Changed).Before(s.watch.CreatedAt.Add(-clockSlack).Time())
}

// fileSource returns a process's source as it is published, or nil unless that reads files.
func (t *Triggers) fileSource(ctx context.Context, name string) (*sources.File, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	process, err := t.Store.Read(ctx).Process(name)
	if err != nil {
		return nil, err
	}
	published, err := t.Catalog.Definition(ctx, name, process.Version)
	if fault.CodeOf(err) == fault.Unavailable {
		return nil, err
	}
	if published == nil {
		return nil, nil // its runs fail, and say why
	}
	source, _ := published.SourceKind().(*sources.File)
	return source, nil
}

// record stores changes, a group at a time, and with the last has finish change the watch. A file's job commits with
// the note that it has one, and only on the revision that the survey began from: that is what makes it once for each file.
func (t *Triggers) record(ctx context.Context, s *survey, changes []change, finish func(*models.StoredTrigger)) error {
	for last := false; !last; {
		group := changes[:min(len(changes), groupSize)]
		changes, last = changes[len(group):], len(group) == len(changes)
		var watch models.StoredTrigger
		write := func(tx *models.Tx) error {
			process, err := tx.HoldProcess(s.watch.Process)
			if err != nil {
				return err
			}
			if watch, err = tx.LockTrigger(s.watch.ID); err != nil {
				return err
			}
			if watch.Revision != s.watch.Revision {
				return errStale
			}
			if err := s.store(tx, process, group); err != nil {
				return err
			}
			if last {
				finish(&watch)
			}
			return tx.SaveTrigger(&watch)
		}
		if err := jobs.Within(ctx, storeTime, func(ctx context.Context) error { return t.Store.Write(ctx, write) }); err != nil {
			return err
		}
		s.watch = watch
	}
	return nil
}

func (s *survey) store(tx *models.Tx, process models.Process, changes []change) error {
	var kept []models.WatchedFile
	var gone []string
	var fired []models.Fired
	for _, c := range changes {
		if c.gone {
			gone = append(gone, c.file.Path)
			continue
		}
		if c.arrived {
			c.file.StillSince, c.file.JobID = 0, models.NewID()
			fired = append(fired, fire(tx, process, s.watch, models.TriggerEvent{
				JobID: c.file.JobID, At: s.began, Name: c.file.Path, Size: c.file.Size, Changed: c.file.Changed,
				Connection: s.watch.Connection, Pattern: s.watch.Pattern,
			}, payloadOfFile(c.file)))
		}
		kept = append(kept, c.file)
	}
	if err := tx.AddFired(fired); err != nil {
		return err
	}
	if err := tx.SaveWatchedFiles(s.watch.ID, kept); err != nil {
		return err
	}
	return tx.ForgetWatchedFiles(s.watch.ID, gone)
}

func payloadOfFile(file models.WatchedFile) []byte {
	return fmt.Appendf(nil, `{"path":%s,"name":%s,"size":%d,"modified_at":%s}`,
		quote(file.Path), quote(path.Base(file.Path)), file.Size, quote(time.Unix(0, file.Changed).UTC().Format("2006-01-02T15:04:05.000Z")))
}
