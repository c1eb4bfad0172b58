package api

import (
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
)

// Worker is a process that runs jobs.
type Worker struct {
	ID        string  `json:"id"`
	Host      string  `json:"host"`
	StartedAt *string `json:"started_at" format:"date-time"`
	SeenAt    *string `json:"seen_at" format:"date-time"`
}

func workerOf(w models.Worker) Worker {
	return Worker{ID: w.ID.String(), Host: w.Host, StartedAt: timeOf(w.StartedAt), SeenAt: timeOf(w.SeenAt)}
}

func (s *server) workerRoutes() {
	handle(s, route{at: "GET /workers", role: accounts.Viewer, id: "listWorkers", summary: "List live workers, newest first"}, s.listWorkers)
}

func (s *server) listWorkers(ctx context.Context, in *Paging) (List[Worker], error) {
	page, err := s.Store.Read(ctx).LiveWorkerPage(models.At(s.Store.Now()), in.paging())
	return listOf(page, workerOf), err
}
