package steps

import (
	"context"
	"io"

	"github.com/baton/baton/processes/connect/files"
)

const previewedRows = 10

// Preview gives {path, rows, columns, first_rows}. It makes the whole file and keeps none of it, so that any row's trouble shows.
func (e *Export) Preview(ctx context.Context, call *Call) (any, error) {
	table, err := e.prepare(ctx, call)
	if err != nil {
		return nil, err
	}
	if e.Connection == "" {
		_, err = files.Local(call.Env, table.path)
	} else {
		_, err = call.Env.Connection(e.Connection)
	}
	if err != nil {
		return nil, err
	}
	first := []any{}
	table.written = func(values []any) {
		if len(first) < previewedRows {
			row := map[string]any{}
			for i, column := range table.columns {
				row[column.name] = values[i]
			}
			first = append(first, row)
		}
	}
	if err := table.write(ctx, io.Discard); err != nil {
		return nil, err
	}
	sent := table.output()
	sent["columns"], sent["first_rows"] = listOf(table.names()), first
	if e.Connection == "" {
		leaveUnwritten(call.Scope, table.path)
	} else {
		sent["connection"] = e.Connection
	}
	return sent, nil
}

// Foreseeable says that the preview has the real path and rows.
func (*Export) Foreseeable() {}
