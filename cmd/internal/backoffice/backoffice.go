// Package backoffice is a sample system for processes to work against: invoices,
// customers and the like, with a ledger of the calls it got. The demo, the
// benchmarks and the tests share it.
package backoffice

import (
	"encoding/json"
	"net/http"
	"time"
)

const maxBody = 1 << 20

// Options tunes a back office.
type Options struct {
	// Latency delays the answer to each call that a step makes.
	Latency time.Duration
}

// Office is the back office's HTTP handler.
type Office struct {
	http.Handler
	latency time.Duration
	ledger  ledger
}

// New returns a back office with an empty ledger.
func New(options Options) *Office {
	mux := http.NewServeMux()
	o := &Office{Handler: mux, latency: options.Latency}
	o.ledger.reset()

	mux.HandleFunc("GET /invoices", invoices)
	mux.HandleFunc("GET /customers/{id}", o.customer)
	mux.HandleFunc("POST /reminders", o.remind)

	mux.HandleFunc("GET /payments", o.payments)
	mux.HandleFunc("POST /bookings", o.accept)
	mux.HandleFunc("GET /price-list", o.priceList)
	mux.HandleFunc("PUT /products/{sku}", o.accept)
	mux.HandleFunc("GET /deliveries", deliveries)
	mux.HandleFunc("POST /notices", o.accept)
	o.closingRoutes(mux)

	mux.HandleFunc("GET /stats", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, o.Stats()) })
	mux.HandleFunc("GET /arrivals/{label}", o.arrive)
	mux.HandleFunc("GET /arrivals", o.arrivals)
	mux.HandleFunc("POST /reset", o.reset)
	return o
}

// list is how the back office wraps records.
type list[T any] struct {
	Data []T `json:"data"`
}

type receipt struct {
	OK bool `json:"ok"`
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the caller has gone
}

func refuse(w http.ResponseWriter, status int, reason string) {
	reply(w, status, map[string]string{"error": reason})
}

// read decodes the request's JSON, or refuses the request and reports false.
func read[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(into)
	if err != nil {
		refuse(w, http.StatusBadRequest, "reading the JSON body: "+err.Error())
	}
	return err == nil
}
