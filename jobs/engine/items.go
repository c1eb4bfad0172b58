package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
)

// maxItems bounds a for_each, all of whose results one worker holds at once.
const maxItems = 100_000

// eachItem does a step for each item of its for_each, in order, and returns the outputs of those not skipped.
func (w *walker) eachItem(step *definition.Step, whole *models.StepResult) (any, error) {
	items, err := w.items(step)
	if err != nil {
		return nil, fmt.Errorf("for_each: %w", err)
	}
	var item any
	outer := w.scope.Given
	defer func() { w.scope.Given = outer }()
	w.scope.Given = map[string]func() (any, error){"item": func() (any, error) { return item, nil }}
	maps.Copy(w.scope.Given, outer)

	outputs, counts, names := make([]any, 0, len(items)), map[status.Step]int{}, itemNames{}
	whole.Attempts, whole.Micros = 0, 0
	dry := false
	for i := range items {
		item = items[i]
		name, err := names.next(item)
		if err != nil {
			return nil, fmt.Errorf("for_each: %w", err)
		}
		result := w.resultOf(step, name)
		result.Detail.Place = i + 1
		output, err := w.outcome(step, &result)
		whole.Attempts, whole.Micros = max(whole.Attempts, result.Attempts), whole.Micros+result.Micros
		if err != nil {
			return nil, fmt.Errorf("%s%w", itemPrefix(&result), err)
		}
		dry = dry || result.Detail.Dry
		if counts[result.Status]++; result.Status != status.StepSkipped || result.Detail.Dry {
			outputs = append(outputs, output)
		}
	}
	if dry {
		return outputs, errDry
	}
	if n := counts[status.StepContinued]; n > 0 {
		whole.Status, whole.Error = status.StepContinued, fmt.Sprintf("%d of %d items failed", n, len(items))
	} else if n := counts[status.StepWarning]; n > 0 {
		whole.Status, whole.Error = status.StepWarning, fmt.Sprintf("%d of %d items have a warning", n, len(items))
	}
	return outputs, nil
}

func (w *walker) items(step *definition.Step) ([]any, error) {
	value, err := step.ForEach.Eval(&w.scope)
	if err != nil {
		return nil, err
	}
	items, ok := expression.Plain(value).([]any)
	switch {
	case value == nil:
		return nil, errors.New(step.ForEach.String() + " is null, not a list; add ?? [] if that means no items")
	case !ok:
		return nil, fmt.Errorf("%s is not a list: %s", step.ForEach, expression.Excerpt(expression.Text(value), 60))
	case len(items) > maxItems:
		return nil, fmt.Errorf("the list has %d items, and the limit is %d; make them the records of a process", len(items), maxItems)
	}
	return items, nil
}

// itemNames names items by their value, not their place, so that a list which a
// later run reads in another order still finds what was done. It counts equal items.
type itemNames map[[sha256.Size]byte]uint64

func (seen itemNames) next(item any) (int64, error) {
	encoded, err := expression.Encode(item)
	sum := sha256.Sum256(encoded)
	seen[sum]++
	return int64((binary.BigEndian.Uint64(sum[:])+seen[sum])&(1<<62-1) | 1<<62), err
}

func itemPrefix(result *models.StepResult) string {
	if result.Item == 0 {
		return ""
	}
	return fmt.Sprintf("item %d: ", result.Detail.Place)
}
