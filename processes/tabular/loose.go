package tabular

import (
	"context"
	"fmt"
	"io"
	"time"
)

// Date reads a date as people spell it, both with its day first and with its month first.
// A reading that is not possible is zero; where the spelling leaves no choice, the two are equal.
func Date(text string) (dayFirst, monthFirst time.Time) {
	read := func(w way) time.Time {
		written, _ := appendDate(nil, []byte(text), w, dateFormat{})
		date, _ := time.Parse(time.DateOnly, string(written))
		return date
	}
	return read(pointOrDayFirst), read(commaOrMonthFirst)
}

// Cells emits the rows of every visible sheet of an xlsx file as text, for a list that need
// not have a header. Dates are written 2027-01-31. An error of emit comes back as it is.
func Cells(ctx context.Context, file *io.SectionReader, emit func(sheet string, row int, cells []string) error) error {
	if err := checkContent("xlsx", file); err != nil {
		return err
	}
	book, err := openWorkbook(ctx, file)
	if err != nil {
		return err
	}
	defer book.strings.close()
	for _, s := range book.sheets {
		if s.hidden {
			continue
		}
		for r, err := range s.rows(ctx) {
			if err != nil {
				return fmt.Errorf("sheet %s: %w", quote(s.name), err)
			}
			var cells []string
			for _, c := range r.cells {
				cells = append(cells, string(c.text))
			}
			if err := emit(s.name, r.number, cells); err != nil {
				return err
			}
		}
	}
	return nil
}
