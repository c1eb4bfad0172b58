package steps

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/tabular"
)

// maxOwnColumns bounds the columns that records' own fields make, since their names may be data.
const maxOwnColumns = 1000

// exportColumn gives one cell of each row.
type exportColumn struct {
	name  string
	value func() (any, error)
	// works is set once some record has given it a value.
	works bool
}

// exportTable is one attempt's rows.
type exportTable struct {
	call         *Call
	path, format string
	statuses     []string
	columns      []exportColumn
	// record is the one in hand, and scope what its columns see.
	record Outcome
	scope  expression.Scope
	// rows counts those written.
	rows int
	// written, if set, is told of each row, and must not keep the slice.
	written func(values []any)
}

func (e *Export) table(ctx context.Context, call *Call) (*exportTable, error) {
	t := &exportTable{call: call, statuses: e.Statuses, scope: *call.Scope}
	t.scope.Given = map[string]func() (any, error){}
	maps.Copy(t.scope.Given, call.Scope.Given)
	t.scope.Given["status"] = func() (any, error) { return t.record.Status, nil }
	t.scope.Given["error"] = func() (any, error) { return t.record.Error, nil }
	if len(e.Columns) == 0 {
		return t, t.useOwnFields(ctx)
	}
	for _, field := range e.Columns {
		t.columns = append(t.columns, exportColumn{name: field.Name, value: func() (any, error) { return field.Value.Eval(&t.scope) }})
	}
	return t, nil
}

// each takes the records that are to be written in hand, one after another.
func (t *exportTable) each(ctx context.Context, visit func() error) error {
	position := 0
	for record, err := range t.call.Records {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		if position++; len(t.statuses) > 0 && !slices.Contains(t.statuses, record.Status) {
			continue
		}
		t.take(record)
		if err := visit(); err != nil {
			name := strconv.Itoa(position)
			if record.Key != "" {
				name += fmt.Sprintf(" (key %s)", expression.Excerpt(record.Key, 60))
			}
			return fmt.Errorf("record %s: %w", name, err)
		}
	}
	return nil
}

func (t *exportTable) take(record Outcome) {
	t.record, t.scope.Record, t.scope.Steps = record, record.Input, record.Steps
}

// fields are the record's. One that is not an object has the one field "record".
func (t *exportTable) fields() map[string]any {
	if fields, ok := t.record.Input.(map[string]any); ok {
		return fields
	}
	return map[string]any{"record": t.record.Input}
}

// useOwnFields makes a column of every field that any record has, and then of status and error.
func (t *exportTable) useOwnFields(ctx context.Context) error {
	names := map[string]bool{}
	err := t.each(ctx, func() error {
		for name := range t.fields() {
			names[name] = true
		}
		if len(names) > maxOwnColumns {
			return fmt.Errorf("the records have more than %d different fields; list those to write under columns", maxOwnColumns)
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(names)) {
		t.columns = append(t.columns, exportColumn{name: name, value: func() (any, error) { return t.fields()[name], nil }})
	}
	for _, given := range []string{"status", "error"} {
		name := given
		for slices.ContainsFunc(t.columns, func(c exportColumn) bool { return strings.EqualFold(c.name, name) }) {
			name = "baton_" + name
		}
		t.columns = append(t.columns, exportColumn{name: name, value: t.scope.Given[given]})
	}
	return err
}

func (t *exportTable) names() (names []string) {
	for _, column := range t.columns {
		names = append(names, column.name)
	}
	return names
}

func (t *exportTable) write(ctx context.Context, out io.Writer) error {
	values := make([]any, len(t.columns))
	file, err := tabular.NewWriter(out, t.format, t.names())
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	err = t.each(ctx, func() (err error) {
		for i := range t.columns {
			if values[i], err = t.cell(ctx, &t.columns[i]); err != nil {
				return err
			}
		}
		if t.rows++; t.written != nil {
			t.written(values)
		}
		return file.Write(values)
	})
	if err != nil {
		return err
	}
	return file.Finish()
}
