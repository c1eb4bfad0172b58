package triggers

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/files"
)

// MaxWatched is the most files that may match a watch's path at one time, and so the most that it remembers.
const MaxWatched = 100_000

// How long a folder has to answer: to someone who is adding a watch, and to a worker.
const firstLookTime, lookTime = 20 * time.Second, 2 * time.Minute

// survey is one look at a watched folder.
type survey struct {
	watch models.StoredTrigger
	// known is what the watch remembered, by path. It is read after the watch and before the folder,
	// so as long as the watch's revision stands, nobody has put a later look on record.
	known map[string]models.WatchedFile
	found files.Listing
	// A file was as it is found at some time from began to ended.
	began, ended models.Instant
}

func (s *survey) knows(info files.Info) bool {
	file, ok := s.known[info.Path]
	return ok && file.Size == info.Size && file.Changed == info.Changed
}

// visit fills in what a survey finds. Unless the store is Unavailable, an error is the folder's, and is fit to be shown.
func (w *watcher) visit(ctx context.Context, s *survey, limit time.Duration) error {
	env := w.Env
	if name := s.watch.Connection; name != "" {
		connections, err := w.Catalog.Resolve(ctx, []connect.Need{{Name: name, Type: connect.SFTP}})
		if err != nil {
			s.began, s.ended = w.Now(), w.Now()
			return err
		}
		env = env.With(connections)
	}
	s.began = w.Now()
	err := w.listWithin(ctx, env, s, limit)
	s.ended = w.Now()
	switch {
	case errors.Is(err, files.ErrNoFolder):
		return err
	case err != nil:
		return errors.New(env.Mask().Text(err.Error()))
	case len(s.found.Files) > MaxWatched:
		return fmt.Errorf("%d files match %s, and the limit is %d; move older ones away", len(s.found.Files), s.watch.Pattern, MaxWatched)
	case len(s.found.Files) == 0 && len(s.known) > 0 && s.found.FolderChanged < s.watch.FolderChanged:
		// Taking files away makes a folder newer. To forget them now would run them all again when the drive is back.
		return errors.New("the folder's files have gone and it is older than it was, as when a drive is not mounted")
	}
	return nil
}

// listWithin leaves a listing that hangs behind, since a call to a drive cannot be cut off.
func (w *watcher) listWithin(ctx context.Context, env *connect.Env, s *survey, limit time.Duration) error {
	silent := fmt.Errorf("the folder was not listed within %s", limit)
	if !w.listing.TryLock() {
		return silent
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, silent)
	defer cancel()
	own, done := *s, make(chan error, 1)
	go func() {
		err := own.list(ctx, env)
		w.listing.Unlock()
		done <- err
	}()
	select {
	case err := <-done:
		*s = own
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *survey) list(ctx context.Context, env *connect.Env) error {
	if err := env.Wait(ctx, s.watch.Connection); err != nil {
		return err
	}
	place, err := files.Open(ctx, env, s.watch.Connection)
	if err != nil {
		return err
	}
	defer place.Close()
	var pattern files.Pattern
	if s.watch.Pattern != "" {
		pattern, err = files.Plain(s.watch.Pattern)
	} else if pattern, err = place.Within(s.watch.Path); err == nil {
		s.watch.Pattern = pattern.String()
	}
	if err == nil {
		s.found, err = place.Look(pattern, s.knows)
	}
	return err
}

// conclude puts on a watch how the look went.
func (s *survey) conclude(watch *models.StoredTrigger, trouble error) {
	watch.LookedAt = s.ended
	if trouble == nil {
		watch.Problem, watch.ProblemAt, watch.Begun, watch.FolderChanged = "", 0, true, s.found.FolderChanged
		return
	}
	if watch.Problem == "" {
		watch.ProblemAt = s.ended
	}
	watch.Problem = models.Message(trouble.Error())
}
