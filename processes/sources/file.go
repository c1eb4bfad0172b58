package sources

import (
	"context"
	"errors"
)

// File is the file source.
type File struct {
	Connection string `field:"connection"`
}

// Fetch emits the records.
func (*File) Fetch(context.Context, *Call, func([]byte) error) error { return errors.ErrUnsupported }
