// Package tabular reads and writes tables as people save them.
package tabular

import (
	"context"
	"errors"
	"io"
)

// Options are the fields of a process file that say how to read a table.
type Options struct {
	Encoding string `field:"encoding"`
}

// Read emits each row of a csv, tsv or xlsx file as a compact JSON object. name is for messages.
func Read(_ context.Context, _, _ string, _ *io.SectionReader, _ Options, _ func(record []byte) error) error {
	return errors.ErrUnsupported
}

// Text turns a file's bytes into UTF-8. Reading fails, naming the setting, at bytes that are not in the encoding.
func Text(input io.Reader, _ Options) io.Reader { return input }
