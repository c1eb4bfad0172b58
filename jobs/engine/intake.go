package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
)

// intake works out each fetched record's key and when it is due.
type intake struct {
	run     models.ID
	process *definition.Process
	scope   *expression.Scope
	veil    veil
	// hurried says that no record is delayed.
	hurried bool
}

func newIntake(o *owner) intake {
	scope := o.scope
	return intake{run: o.run.ID, process: o.process, scope: &scope, veil: o.shared, hurried: o.run.Trial.Dry || o.run.Trial.Step != ""}
}

// admit returns a record ready to be staged. Trouble with its key fails that
// record; trouble with the Schedule Expression is an error, and fails the run.
func (in intake) admit(index int, input []byte) (record models.Record, err error) {
	record = models.Record{RunID: in.run, Index: index, RecordState: models.RecordState{Status: status.RecordWaiting}}
	if record.Input, record.Sealed, err = in.veil.conceal(input, false); err != nil {
		return record, fmt.Errorf("%s: %w", nameOf(record), err)
	}
	timing := in.process.Schedule.Expression
	if in.process.Key.IsZero() && timing.IsZero() {
		return record, nil
	}
	if in.scope.Record, err = expression.Decode(input); err == nil {
		record.Key, err = in.key()
	}
	if err != nil {
		record.RecordState = models.RecordState{Status: status.RecordFailed, Note: in.veil.message(err.Error())}
		return record, nil
	}
	if timing.IsZero() {
		return record, nil
	}
	fetchedAt := in.scope.Now()
	due, err := in.due(timing, fetchedAt)
	if err != nil {
		return record, fmt.Errorf("the Schedule Expression failed for %s: %w", nameOf(record), err)
	}
	if due.After(fetchedAt) && !in.hurried {
		record.RecordState = models.RecordState{Status: status.RecordDelayed, WakeAt: models.NotBefore(due), Note: "Delayed by the Schedule Expression"}
	}
	return record, nil
}

func (in intake) key() (string, error) {
	if in.process.Key.IsZero() {
		return "", nil
	}
	value, err := in.process.Key.Eval(in.scope)
	if err != nil {
		return "", fmt.Errorf("key: %w", err)
	}
	key := expression.Text(value)
	if len(key) > models.MaxKey {
		return "", fmt.Errorf("key: it is %d bytes long, and the limit is %d", len(key), models.MaxKey)
	}
	if in.process.Once.On && strings.TrimSpace(key) == "" {
		return "", fmt.Errorf("key: %s is empty, so once cannot tell this record from another", in.process.Key)
	}
	// A key must be the same from run to run, so it is not masked for the short or passing secrets that it may hold by chance.
	if masked := in.veil.of.env.Mask().Text(key); len(key)-len(masked) > 8 {
		return fmt.Sprintf("%s %.8x", models.Message(masked), sha256.Sum256([]byte(key))), nil
	}
	return key, nil
}

func (in intake) due(timing expression.Expr, fetchedAt time.Time) (time.Time, error) {
	value, err := timing.Eval(in.scope)
	if err != nil {
		return time.Time{}, err
	}
	return expression.When(value, fetchedAt)
}

func nameOf(record models.Record) string {
	switch {
	case record.Index < 0:
		return string(models.StageAt(record.Index))
	case record.Key == "":
		return fmt.Sprintf("record %d", record.Index+1)
	default:
		return fmt.Sprintf("record %d (key %s)", record.Index+1, record.Key)
	}
}

func failedState(err error) models.RecordState {
	return models.RecordState{Status: status.RecordFailed, Note: models.Message(err.Error())}
}
