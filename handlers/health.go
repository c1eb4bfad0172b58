package handlers

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const (
	livePath  = "/healthz"
	readyPath = "/readyz"
	readyTime = 3 * time.Second
)

// Health answers /healthz while the process lives, and /readyz while it can do
// its work. Both are open to all, so neither gives details.
func Health(ready func(context.Context) error) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+livePath, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET "+readyPath, func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTime)
		defer cancel()
		if ready(ctx) != nil {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
