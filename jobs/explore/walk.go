package explore

import (
	"cmp"
	"math"

	"github.com/baton/baton/models"
)

// Work is counted, not timed, so that each page of a sorted table covers the same records.
// The unit is the reading of one byte of JSON.
const (
	queryWork  = 25_000
	outputWork = 700
	passWork   = 150
	fieldWork  = 20

	pageEffort   = 3_500_000
	searchEffort = 150_000_000
	noBound      = math.MaxInt

	batchOutputs = 500
)

// walk goes through a query's rows in source order.
type walk struct {
	filter
	scan   *models.OutputScan
	flat   flattener
	from   place
	effort int
	spent  int
	// first is the size of the first batch, which is all that a plain page needs.
	first int
}

func newWalk(read models.Reader, run models.Run, position int, q Query, from place) *walk {
	w := &walk{filter: q.filter(), scan: read.Outputs(run, position, q.Status, from.Index), from: from, first: batchOutputs, effort: noBound}
	w.flat.list = cmp.Or(q.List, map[string]string{"http": "body", "sql": "rows"}[kindAt(run, position)])
	return w
}

func kindAt(run models.Run, position int) string {
	if position == models.SourcePosition {
		return ""
	}
	return run.Steps[position].Kind
}

func (w *walk) tired() bool { return w.spent+passWork*w.scan.Passed > w.effort }

// each gives take the rows that the filter keeps, which are valid only during the call. If take returns false or
// the effort is spent, it returns the place of the first row that was not taken; at the end it returns nil.
func (w *walk) each(take func(*Row) bool) (stopped *place, err error) {
	for size := w.first; !w.scan.Done; size = batchOutputs {
		if w.tired() {
			return &place{Index: w.scan.Next}, nil
		}
		batch, err := w.scan.Batch(size)
		if err != nil {
			return nil, err
		}
		for i, output := range batch {
			if stopped, err = w.rowsOf(output, i == 0, take); stopped != nil || err != nil {
				return stopped, err
			}
		}
		w.spent += queryWork
	}
	return nil, nil
}

// rowsOf looks at one row at least of an output that leads its batch, so that a walk always gets on.
func (w *walk) rowsOf(output models.Output, leads bool, take func(*Row) bool) (stopped *place, err error) {
	row := Row{Index: output.Index, Key: output.Key, Status: output.Status, Error: output.Error, Dry: output.Detail.Dry}
	skip := 0
	if max(0, output.Index) == w.from.Index {
		skip = w.from.Skip
	}
	if !leads && w.spent > w.effort {
		return &place{Index: output.Index}, nil
	}
	value, err := w.scan.Value(output)
	if err != nil {
		return nil, err
	}
	err = w.flat.rows(value, skip, func(item int, fields []field) bool {
		row.Item, row.fields, row.Listed = item, fields, w.flat.items != nil
		if item > skip+1 && w.spent > w.effort || w.keeps(&row) && !take(&row) {
			stopped = new(row.place())
		}
		w.spent += fieldWork * (1 + len(fields))
		return stopped == nil
	})
	w.spent += outputWork + len(value)
	return stopped, err
}
