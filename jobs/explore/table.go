// Package explore shows what a step, or the source, gave over a run's records as a table: to preview, filter, sort
// and download. It reads only what is stored to be shown, in which secrets are masked. However large the run, one
// reading does a bounded amount of work, and says how far it came.
package explore

import (
	"cmp"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// PageRows is how many rows a table has unless a query says otherwise.
const PageRows = 100

// State tells the ways of having no data apart.
type State string

// The states. A table whose filter keeps nothing is still Ready.
const (
	Ready State = "ready"
	// Empty means that it ran and gave no rows.
	Empty State = "empty"
	// NotRun means that no record has got through the step, or that the source has not been read.
	NotRun State = "not_run"
)

// Table is a page of rows.
type Table struct {
	// Run is zero if the step has never run.
	Run models.Run
	// Step is zero for the source.
	Step  models.StepTally
	State State
	// Total counts the records that have an output, of the query's status if it has one. Counts has them by status.
	Total  int
	Counts []models.StatusCount
	// Columns are those of the rows on this page. MoreColumns says that there are over MaxColumns.
	Columns     []Column
	MoreColumns bool
	Rows        []Row
	// Next is the cursor of the next page, if there may be one.
	Next string
	// From and To bound the indexes of the records that were looked at; To is not among them.
	From, To int
	// Partial says that the reading stopped at To for the work that it took. Further is the cursor that goes on from there.
	Partial bool
	Further string
}

// Row is a record's output, or one item of the list in it.
type Row struct {
	Index int
	// Listed says that the output has a list. Item counts its items from 1, and is 0 if it has none.
	Listed bool
	Item   int
	Key    string
	// Status and Error are those of models.Output.
	Status, Error string
	// Dry says that a dry run left the step out, so that the cells are what it would have sent.
	Dry bool
	// Cells has one for each of the table's columns.
	Cells  []Cell
	fields []field
}

// Cell is the row's value in a column.
func (r *Row) Cell(column string) Cell {
	switch column {
	case KeyColumn:
		return textCell(r.Key)
	case StatusColumn:
		return Cell{Text, r.Status}
	}
	for _, field := range slices.Backward(r.fields) {
		if field.name == column {
			return field.Cell
		}
	}
	return Cell{}
}

// HasOutput reports whether the row is data, and not just word of a failure, a skip or an empty list.
func (r *Row) HasOutput() bool { return len(r.fields) > 0 && (!r.Listed || r.Item > 0) }

func (r *Row) place() place { return place{max(0, r.Index), max(0, r.Item-1)} }

func (r *Row) clone() Row {
	row := *r
	row.fields = slices.Clone(r.fields)
	return row
}

// Newest is Read on the process's newest run that has an output of the step.
func Newest(read models.Reader, process string, q Query) (Table, error) {
	run, err := read.NewestWithOutput(process, q.Step)
	if err != nil || run.ID.IsZero() {
		return Table{State: NotRun, Step: models.StepTally{ID: q.Step}}, err
	}
	return Read(read, run, q)
}

// Read returns a page of a run's table.
func Read(read models.Reader, run models.Run, q Query) (Table, error) {
	if len(run.Steps) == 0 && run.FetchedAt == 0 {
		return Table{Run: run, State: NotRun, Step: models.StepTally{ID: q.Step}}, nil
	}
	position, err := q.check(run)
	if err != nil {
		return Table{}, err
	}
	start, err := q.start()
	if err != nil {
		return Table{}, err
	}
	t := Table{Run: run, Total: run.CountOutputs(position, q.Status), Counts: run.OutputCounts(position), From: start.Index, To: run.Total}
	if position != models.SourcePosition {
		t.Step = run.Steps[position]
	}
	limit := min(cmp.Or(max(0, q.Limit), PageRows), models.MaxLimit)
	w := newWalk(read, run, position, q, start.place)
	w.effort = cmp.Or(q.Effort, searchEffort)
	if !q.Searches() && q.Sort == "" {
		w.first = limit + 1
		if q.Status == "" {
			w.effort = cmp.Or(q.Effort, pageEffort)
		}
	}
	if q.Sort == "" {
		err = t.fill(w, limit)
	} else {
		err = t.fillSorted(w, limit, start)
	}
	t.State = t.state(position, q)
	t.layOut()
	return t, err
}

func (t *Table) fill(w *walk, limit int) error {
	stopped, err := w.each(func(row *Row) bool {
		if len(t.Rows) == limit {
			return false
		}
		t.Rows = append(t.Rows, row.clone())
		return true
	})
	if stopped != nil {
		t.To, t.Next = stopped.Index, cursor{place: *stopped}.String()
		if len(t.Rows) < limit {
			t.stopAt(*stopped)
		}
	}
	return err
}

func (t *Table) stopAt(p place) {
	t.Partial, t.To, t.Further = true, p.Index, cursor{place: p}.String()
}

func (t *Table) state(position int, q Query) State {
	run := t.Run
	switch {
	case run.CountOutputs(position, "") > 0:
	case run.FetchedAt != 0 && run.Total == 0 && t.Step.Stage == status.EachRecord && run.Trial.From.IsZero():
		return Empty
	default:
		return NotRun
	}
	whole := !q.Searches() && q.Status == "" && q.Cursor == "" && q.From == 0 && t.Next == "" && !t.Partial && run.Status.Finished()
	if whole && !slices.ContainsFunc(t.Rows, func(row Row) bool { return !row.Listed || row.Item > 0 || row.Error != "" }) {
		return Empty
	}
	return Ready
}
