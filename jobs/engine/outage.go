package engine

import (
	"context"
	"log/slog"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

const (
	// tryTime ends a try on a connection that has gone silent.
	tryTime = 10 * time.Second
	// The pause between tries doubles from the first to the last.
	firstPause, lastPause = 10 * time.Millisecond, 500 * time.Millisecond
)

// outlast does something with the store, and goes on trying while the store is
// unavailable: an outage is never an outcome. A try may have worked although it
// seemed to fail, so whatever is tried must be safe to repeat.
func (e *Engine) outlast(ctx context.Context, doing string, try func(context.Context) error) error {
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		err := within(ctx, tryTime, try)
		if fault.CodeOf(err) != fault.Unavailable {
			return err
		}
		if ctx.Err() != nil {
			return err
		}
		e.repair.loseContact()
		if pause == firstPause {
			e.Log.Warn("waiting for the store", "doing", doing, "error", err)
		}
		if !sleep(ctx, pause) {
			return err
		}
	}
}

func within(ctx context.Context, limit time.Duration, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return try(ctx)
}

func (e *Engine) write(ctx context.Context, doing string, change func(*models.Tx) error) error {
	return e.outlast(ctx, doing, func(ctx context.Context) error { return e.Store.Write(ctx, change) })
}

func read[T any](ctx context.Context, e *Engine, doing string, query func(models.Reader) (T, error)) (result T, err error) {
	err = e.outlast(ctx, doing, func(ctx context.Context) (err error) {
		result, err = query(e.Store.Read(ctx))
		return err
	})
	return result, err
}

// trouble logs when a loop's work begins to fail and when it works again, not each failure.
type trouble struct {
	doing   string
	failing bool
}

func (t *trouble) note(ctx context.Context, log *slog.Logger, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil && !t.failing:
		log.Warn(t.doing+" failed; trying again until it works", "error", err)
	case err == nil && t.failing:
		log.Info(t.doing + " works again")
	}
	t.failing = err != nil
}
