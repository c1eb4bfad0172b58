// Package tabular reads and writes tables as people save them.
package tabular

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/baton/baton/processes/expression"
)

// Read emits each row of a csv, tsv or xlsx file as a compact JSON object. name is for messages.
func Read(_ context.Context, name, format string, file *io.SectionReader, options Options, emit func(record []byte) error) error {
	if format == "xlsx" {
		return errors.ErrUnsupported
	}
	rows := csv.NewReader(Text(file, options))
	if format == "tsv" {
		rows.Comma = '\t'
	}
	header, err := rows.Read()
	for err == nil {
		var cells []string
		if cells, err = rows.Read(); err != nil {
			break
		}
		record := []byte{'{'}
		for i, cell := range cells {
			record, _ = expression.AppendJSON(record, header[i])
			record, _ = expression.AppendJSON(append(record, ':'), cell)
			record = append(record, ',')
		}
		record[len(record)-1] = '}'
		if err := emit(record); err != nil {
			return err
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Text turns a file's bytes into UTF-8.
func Text(input io.Reader, options Options) io.Reader {
	var decoder transform.Transformer = transform.Nop
	if charset, err := htmlindex.Get(string(options.Encoding)); err == nil {
		decoder = charset.NewDecoder()
	}
	return transform.NewReader(input, unicode.BOMOverride(decoder))
}
