package sources

import (
	"bytes"
	"context"
	"fmt"
)

// Payload is the source of a process that names none.
type Payload struct{}

// Fetch emits each item of the job's payload if that is a list, and otherwise
// one record: the payload, or {}.
func (Payload) Fetch(ctx context.Context, call *Call, emit func([]byte) error) error {
	payload := bytes.TrimSpace(call.Payload)
	if len(payload) == 0 || string(payload) == "null" {
		return emit([]byte("{}"))
	}
	page := newJSONPage(bytes.NewReader(payload))
	var err error
	if payload[0] == '[' {
		err = page.list(ctx, emit)
	} else {
		err = page.record(1, emit)
	}
	if err == nil {
		err = page.finish()
	}
	if err != nil {
		return fmt.Errorf("reading the job's payload: %w", err)
	}
	return nil
}
