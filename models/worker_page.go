package models

// LiveWorkerPage is a page of LiveWorkers, newest first.
func (r Reader) LiveWorkerPage(now Instant, paging Paging) (Page[Worker], error) {
	return newestFirst(r.db.Where("seen_at >= ?", now.Add(-workerSilence)), paging, func(w Worker) ID { return w.ID })
}
