// Package bodylimit bounds the body of a request.
package bodylimit

import (
	"io"
	"net/http"
	"time"
)

// Default is the most bytes in a request's body.
const Default = 10 << 20

const (
	drainBytes = 64 << 20
	drainTime  = time.Second
)

// Apply refuses a request that announces more than most bytes, and makes reading
// past them fail in one that does not. Either error is an *http.MaxBytesError.
func Apply(w http.ResponseWriter, r *http.Request, most int64) error {
	if r.ContentLength > most {
		drain(w, r)
		return &http.MaxBytesError{Limit: most}
	}
	if r.ContentLength < 0 {
		r.Body = http.MaxBytesReader(w, r.Body, most)
	}
	return nil
}

// drain briefly discards a refused body. Many clients read no answer until they
// have sent it all, and would report a broken connection instead of the limit.
func drain(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > drainBytes || r.Header.Get("Expect") != "" {
		return
	}
	if http.NewResponseController(w).SetReadDeadline(time.Now().Add(drainTime)) == nil {
		_, _ = io.Copy(io.Discard, r.Body) // the refusal stands however this ends
	}
}
