package sources

import (
	"bytes"
	"context"
	"errors"
	"fmt"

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

// GivenRows returns the source of records that come with a job, as a JSON list.
func GivenRows(list []byte) (*Rows, error) {
	rows := new(Rows)
	if len(list) > MaxRecord {
		return nil, fmt.Errorf("they are over the limit of %d MiB", MaxRecord>>20)
	}
	if !bytes.HasPrefix(bytes.TrimSpace(list), []byte("[")) {
		return nil, errors.New("they must be a list")
	}
	err := Payload{}.Fetch(context.Background(), &Call{Payload: list}, func(record []byte) error {
		rows.Records = append(rows.Records, record)
		return nil
	})
	return rows, err
}

// CountRows checks a list for GivenRows, which may be nil, and returns its length.
func CountRows(list []byte, most int) (int, error) {
	if list == nil {
		return 0, nil
	}
	rows, err := GivenRows(list)
	if err != nil {
		return 0, err
	}
	if len(rows.Records) > most {
		return 0, fmt.Errorf("there are %d, and the limit is %d", len(rows.Records), most)
	}
	return len(rows.Records), nil
}
