package triggers

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

const (
	// Each worker looks at the files folder every localTicks. Between them, they look at a server every serverTicks,
	// and put a look that found nothing new on record that often.
	localTicks, serverTicks = 2, 20
	// A server that keeps failing is asked less and less often, down to this, or a wrong password could lock the account.
	failingTicks = 600
	// A worker rests for restFactor times as long as a look took, so a vast folder costs it a twentieth of a core.
	restFactor = 20
	// maxRest bounds that, after a look that only waited.
	maxRest = time.Minute
)

// Run watches the folders until ctx ends. Every worker watches all of them, so one that dies or hangs holds up nothing.
func (t *Triggers) Run(ctx context.Context) {
	var looks sync.WaitGroup
	defer looks.Wait()
	watchers := map[models.ID]*watcher{}
	t.Every(ctx, localTicks*t.Tick, "listing the folder watches", func(round context.Context) error {
		round, cancel := context.WithTimeout(round, storeTime)
		defer cancel()
		watches, err := t.Store.Read(round).Watches("")
		if err != nil {
			return err
		}
		kept := make(map[models.ID]*watcher, len(watches))
		for _, watch := range watches {
			w := watchers[watch.ID]
			if w == nil {
				w = &watcher{Triggers: t}
			}
			if kept[watch.ID] = w; t.isDue(watch) && w.busy.CompareAndSwap(false, true) {
				looks.Go(func() { w.turn(ctx, watch.ID) })
			}
		}
		watchers = kept
		return nil
	})
}

func (t *Triggers) isDue(watch models.StoredTrigger) bool {
	pause := serverTicks * t.Tick
	if watch.Problem != "" {
		pause = min(max(pause, watch.LookedAt.Sub(watch.ProblemAt)), failingTicks*t.Tick)
	}
	return watch.Active && (watch.Connection == "" || t.Now() >= watch.LookedAt.Add(pause))
}

// watcher is one worker's part in one watch.
type watcher struct {
	*Triggers
	busy atomic.Bool
	// failing says that the last look could not be put on record.
	failing bool
	// listing is held while the folder is read, which on a lost network drive can outlast the look.
	listing sync.Mutex
}

func (w *watcher) turn(ctx context.Context, id models.ID) {
	defer w.busy.Store(false)
	took, err := w.look(ctx, id)
	if errors.Is(err, errStale) || fault.CodeOf(err) == fault.NotFound || ctx.Err() != nil {
		err = nil
	}
	if err != nil && !w.failing {
		w.Log.Warn("watching a folder failed; trying again until it works", "trigger", id.String(), "error", err)
	}
	w.failing = err != nil
	jobs.Sleep(ctx, min(restFactor*took, maxRest))
}
