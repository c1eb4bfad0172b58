package sources

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// Rows is a list of records in the process file. They are data, never templates.
type Rows struct {
	Records []jsontext.Value `field:",whole" doc:"The records"`
}

// Fetch emits the rows.
func (r *Rows) Fetch(ctx context.Context, _ *Call, emit func([]byte) error) error {
	for _, record := range r.Records {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := emit(record); err != nil {
			return err
		}
	}
	return nil
}
