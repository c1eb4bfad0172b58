package engine

import (
	"context"
	"os"
	"time"

	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
)

// heartbeat tells the pages that this worker is alive.
type heartbeat struct{ *Engine }

// Run reports until ctx ends, and then takes the worker off the list.
func (h heartbeat) Run(ctx context.Context) {
	host, _ := os.Hostname() // only shown
	worker := models.Worker{ID: models.NewID(), Host: host, StartedAt: h.Now()}
	for alive := true; alive; alive = jobs.Sleep(ctx, models.Heartbeat) {
		_ = h.write(ctx, "reporting as alive", func(tx *models.Tx) error { // the next beat tries again
			worker.SeenAt, worker.UpSince = tx.Now(), h.repair.upSince()
			return tx.SaveWorker(worker)
		})
	}
	_ = jobs.Within(context.WithoutCancel(ctx), time.Second, func(ctx context.Context) error { // or else it goes silent
		return h.Store.Write(ctx, func(tx *models.Tx) error { return tx.RemoveWorker(worker.ID) })
	})
}
