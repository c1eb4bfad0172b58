// Package jobs and its sub-packages decide when and how processes run. This one
// holds what a worker's background loops have in common.
package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/secrets"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/connect"
)

// Parts are what the loops work with.
type Parts struct {
	Store   *models.Store
	Catalog *catalog.Catalog
	Env     *connect.Env
	Box     secrets.Box
	Log     *slog.Logger
	// URL is where people reach the pages, for links.
	URL string
	// Tick is how often the quickest loops look for work. Slower ones use a multiple, so that tests can hurry them all.
	Tick time.Duration
}

// DefaultTick is the Tick outside tests.
const DefaultTick = 500 * time.Millisecond

// Now is the time on the store's clock.
func (p Parts) Now() models.Instant { return models.At(p.Store.Now()) }

// Every does something at once, and again after each pause, until ctx ends. It logs
// when that begins to fail and when it works again, not each failure.
func (p Parts) Every(ctx context.Context, pause time.Duration, doing string, do func(context.Context) error) {
	failing := false
	for alive := true; alive; alive = Sleep(ctx, pause) {
		err := do(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			p.Log.Warn(doing+" failed; trying again until it works", "error", err)
		case err == nil && failing:
			p.Log.Info(doing + " works again")
		}
		failing = err != nil
	}
}

// Sleep reports whether the whole time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}

// Within gives a try a time limit.
func Within(ctx context.Context, limit time.Duration, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return try(ctx)
}
