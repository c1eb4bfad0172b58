package explore

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/tabular"
)

// maxFileColumns stops outputs whose field names are data, such as ids, from making a file that is all separators.
const maxFileColumns = 2000

// ContentType is that of a format that Download takes, or empty for any other.
func ContentType(format string) string {
	return map[string]string{"csv": "text/csv; charset=utf-8", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}[format]
}

// FileName names a download by its process, its step and the start of its run.
func FileName(run models.Run, step, format string, zone *time.Location) string {
	return fmt.Sprintf("%s-%s-%s.%s", run.Process, cmp.Or(step, "source"), run.StartedAt.Time().In(zone).Format("20060102-150405"), format)
}

// Download writes every row that a query's filters keep, in source order, as csv or xlsx. It reads the run twice,
// first for the columns, and holds none of it. Whatever it refuses, it refuses before it has written a byte.
func Download(read models.Reader, run models.Run, q Query, format string, out io.Writer) (err error) {
	position, err := q.check(run)
	if err != nil {
		return err
	}
	if ContentType(format) == "" {
		return fault.Errorf(fault.Invalid, "the format must be csv or xlsx")
	}
	var h header
	stopped, err := newWalk(read, run, position, q, place{}).each(func(row *Row) bool {
		h.add(row.fields)
		return len(h.names) <= maxFileColumns
	})
	if err != nil {
		return err
	}
	if stopped != nil {
		return fault.Errorf(fault.Invalid, "these rows have over %d columns; filter them, or download the run's own CSV, which has each output in one cell", maxFileColumns)
	}
	h.settle(kindAt(run, position), maxFileColumns)
	file, err := tabular.NewWriter(out, format, append([]string{"Record", "Key", "Status", "Note"}, h.names...))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := writeRows(newWalk(read, run, position, q, place{}), h, file); err != nil {
		return err
	}
	return file.Finish()
}

func writeRows(w *walk, h header, file tabular.Writer) error {
	var refusal error
	var values []any
	cells := make([]Cell, len(h.names))
	_, err := w.each(func(row *Row) bool {
		known := len(h.names)
		if h.add(row.fields); len(h.names) > known {
			refusal = fault.Errorf(fault.Conflict, "the run gave new columns during the download; download it again")
			return false
		}
		h.spread(row.fields, cells)
		values = append(values[:0], decimal.NewFromInt(int64(max(0, row.Index)+1)), row.Key, row.Status, row.Error)
		for _, cell := range cells {
			values = append(values, cell.data())
		}
		if err := file.Write(values); err != nil {
			refusal = fault.Errorf(fault.Invalid, "record %d: %w", max(0, row.Index)+1, err)
		}
		return refusal == nil
	})
	return errors.Join(err, refusal)
}

// data is the cell as a value for a spreadsheet. A list or an object stays JSON.
func (c Cell) data() any {
	switch c.Type {
	case Missing, Null:
		return nil
	case Boolean:
		return c.Text == "true"
	case Number:
		if number, err := expression.ParseNumber(c.Text); err == nil {
			return number
		}
	}
	return c.Text
}
