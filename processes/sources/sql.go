package sources

import (
	"context"
	"errors"
)

// SQL is the sql source.
type SQL struct {
	Connection string `field:"connection"`
}

// Fetch emits the records.
func (*SQL) Fetch(context.Context, *Call, func([]byte) error) error { return errors.ErrUnsupported }
