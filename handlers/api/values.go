package api

import (
	"encoding/json"
	"time"

	"github.com/baton/baton/models"
)

// timeOf is null in JSON for no time.
func timeOf(at models.Instant) *string {
	if at == 0 || at == models.Never {
		return nil
	}
	return new(at.String())
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// stored passes JSON from the store on as it is, so numbers keep every digit.
func stored(text []byte) json.RawMessage {
	if len(text) == 0 {
		return nil
	}
	return text
}
