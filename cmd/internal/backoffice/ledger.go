package backoffice

import (
	"maps"
	"net/http"
	"sync"
	"time"
)

// Stats counts the calls since the last reset, each as it arrived.
type Stats struct {
	Lookups   int `json:"lookups"`
	Reminders int `json:"reminders"`
	// Distinct is how many invoices got a reminder; any further Reminders are repeats.
	Distinct int `json:"distinct"`
}

type ledger struct {
	mu       sync.Mutex
	stats    Stats
	reminded map[int]struct{}
	arrivals map[string]time.Time
}

func (l *ledger) reset() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stats, l.reminded, l.arrivals = Stats{}, map[int]struct{}{}, map[string]time.Time{}
}

func (l *ledger) lookup() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stats.Lookups++
}

func (l *ledger) reminder(invoice int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reminded[invoice] = struct{}{}
	l.stats.Reminders++
	l.stats.Distinct = len(l.reminded)
}

// arrive keeps the time of a label's first arrival, and reports whether this is it.
func (l *ledger) arrive(label string) (first bool) {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	_, seen := l.arrivals[label]
	if !seen {
		l.arrivals[label] = now
	}
	return !seen
}

// Stats returns what GET /stats answers.
func (o *Office) Stats() Stats {
	o.ledger.mu.Lock()
	defer o.ledger.mu.Unlock()
	return o.ledger.stats
}

// arrive lets a job show when it reached the outside, by a clock that is not Baton's.
func (o *Office) arrive(w http.ResponseWriter, r *http.Request) {
	o.ledger.arrive(r.PathValue("label"))
	reply(w, http.StatusOK, receipt{OK: true})
}

func (o *Office) arrivals(w http.ResponseWriter, _ *http.Request) {
	o.ledger.mu.Lock()
	arrivals := maps.Clone(o.ledger.arrivals)
	o.ledger.mu.Unlock()
	reply(w, http.StatusOK, arrivals)
}

func (o *Office) reset(w http.ResponseWriter, _ *http.Request) {
	o.ledger.reset()
	w.WriteHeader(http.StatusNoContent)
}
