package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// cell gives a column's value for the record in hand. What went wrong with a
// record leaves its cell empty, or the failures could not be listed.
func (t *exportTable) cell(ctx context.Context, column *exportColumn) (any, error) {
	value, err := column.value()
	if err == nil {
		column.works = true
		return value, nil
	}
	if id, ok := t.stepAtFault(column); ok {
		switch {
		case t.record.Steps[id] == connect.Masked:
			return connect.Masked, nil
		case t.record.Steps[id] != nil || slices.Contains(t.call.StepIDs, id):
			return nil, nil
		}
		err = fmt.Errorf("records go through no step %q%s", expression.Excerpt(id, 60), expression.Suggest(id, t.call.StepIDs))
	} else if t.record.Status != string(status.RecordCompleted) {
		// A column that suits another record is not misspelt.
		if err := t.tryOnOthers(ctx, column); err != nil || column.works {
			return nil, err
		}
	}
	return nil, fmt.Errorf("column %q: %w", expression.Excerpt(column.name, 60), err)
}

// stepAtFault finds the step that a column reads in vain: it has no output, is secret, or failed and was continued.
func (t *exportTable) stepAtFault(column *exportColumn) (id string, found bool) {
	defer t.take(t.record)
	t.scope.Steps = maps.Clone(t.record.Steps)
	maps.DeleteFunc(t.scope.Steps, func(_ string, output any) bool {
		fields, _ := output.(map[string]any)
		return output == connect.Masked || fields["error"] != nil
	})
	_, err := column.value()
	missing, found := errors.AsType[expression.MissingStep](err)
	return missing.ID, found
}

// tryOnOthers looks through the whole run for a record that the column works for.
func (t *exportTable) tryOnOthers(ctx context.Context, column *exportColumn) error {
	if column.works {
		return nil
	}
	defer t.take(t.record)
	for record, err := range t.call.Records {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		t.take(record)
		if _, err := column.value(); err == nil {
			column.works = true
			break
		}
	}
	return nil
}
