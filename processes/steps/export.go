package steps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/connect/files"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/tabular"
)

// Export writes the run's records to a file.
type Export struct {
	Path       expression.Template `field:"path,required" doc:"The file, ending in .csv, .tsv, .xlsx or .jsonl"`
	Connection string              `field:"connection" connects:"sftp" doc:"The SFTP server to write to; the files folder unless given"`
	Columns    expression.Fields   `field:"columns" sees:"record" doc:"Names and their values, from record, steps, status and error; the record's fields, status and error unless given"`
	Statuses   []string            `field:"statuses" enum:"completed,failed,skipped" doc:"The records to write; all unless given"`
}

// Effect is Changes.
func (*Export) Effect() Effect { return Changes }

// Timeout allows for the largest run.
func (*Export) Timeout() time.Duration { return time.Hour }

// Validate checks the format now, if the path's ending is written out, and not after the records have been worked through.
func (e *Export) Validate() error {
	parts := e.Path.Parts()
	if last := parts[len(parts)-1]; last.Expr.IsZero() && (len(parts) == 1 || strings.Contains(last.Text, ".")) {
		_, err := exportFormat(last.Text)
		return err
	}
	return nil
}

func exportFormat(name string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if !slices.Contains(tabular.Writable(), format) {
		return "", fmt.Errorf("the path of an export must end in one of .%s, unlike %q", strings.Join(tabular.Writable(), ", ."), expression.Excerpt(name, 100))
	}
	return format, nil
}

// Run gives {path, rows}.
func (e *Export) Run(ctx context.Context, call *Call) (any, error) {
	table, err := e.prepare(ctx, call)
	if err != nil {
		return nil, err
	}
	err = files.Write(ctx, call.Env, e.Connection, table.path, func(file io.Writer) error { return table.write(ctx, file) })
	if errors.Is(err, files.ErrUnreachable) {
		// A file is replaced whole, so another attempt does no harm.
		return nil, &Failure{Err: err, Retryable: true}
	}
	if err != nil {
		return nil, err
	}
	return table.output(), nil
}

func (e *Export) prepare(ctx context.Context, call *Call) (*exportTable, error) {
	if call.Records == nil {
		return nil, errors.New(`an export belongs under "after"`)
	}
	name, err := files.Path(e.Path, call.Scope)
	if err != nil {
		return nil, err
	}
	format, err := exportFormat(name)
	if err != nil {
		return nil, err
	}
	table, err := e.table(ctx, call)
	table.path, table.format = name, format
	return table, err
}

func (t *exportTable) output() map[string]any {
	return map[string]any{"path": t.path, "rows": decimal.NewFromInt(int64(t.rows))}
}
