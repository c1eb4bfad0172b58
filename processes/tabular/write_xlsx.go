package tabular

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"github.com/baton/baton/processes/expression"
)

// generalDigits is how many digits Excel shows of a whole number before it turns to 1.23E+11.
const generalDigits = 11

// sheetWriter writes a workbook of one sheet. The library keeps the rows in a temporary file until they are zipped.
type sheetWriter struct {
	book   *excelize.File
	stream *excelize.StreamWriter
	names  []string
	rows   int
	cells  []any
	// These are styles.
	heading, text, whole, date int
}

func newSheetWriter(out io.Writer, names []string) (Writer, error) {
	if len(names) > maxColumns {
		return nil, fmt.Errorf("an xlsx sheet holds at most %d columns, not %d; write csv or jsonl instead", maxColumns, len(names))
	}
	w := &sheetWriter{book: excelize.NewFile(), names: names}
	// Left to itself, the library would zip into memory first.
	w.book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })
	if err := w.start(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *sheetWriter) start() (err error) {
	style := func(s excelize.Style) int {
		id, failed := w.book.NewStyle(&s)
		err = errors.Join(err, failed)
		return id
	}
	w.heading = style(excelize.Style{CustomNumFmt: new("@"), Font: &excelize.Font{Bold: true}})
	w.text, w.whole = style(excelize.Style{CustomNumFmt: new("@")}), style(excelize.Style{CustomNumFmt: new("0")})
	w.date = style(excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	if err != nil {
		return err
	}
	if w.stream, err = w.book.NewStreamWriter(w.book.GetSheetName(0)); err != nil {
		return err
	}
	// The usual width shows a date as ########.
	err = errors.Join(w.stream.SetColWidth(1, max(len(w.names), 1), 18),
		w.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for _, name := range w.names {
		w.cells = append(w.cells, excelize.Cell{StyleID: w.heading, Value: name})
	}
	return errors.Join(err, w.addRow())
}

func (w *sheetWriter) addRow() error {
	if w.rows++; w.rows > excelize.TotalRows {
		return fmt.Errorf("an xlsx sheet holds at most %d rows below its header; write csv or jsonl instead", excelize.TotalRows-1)
	}
	return w.stream.SetRow("A"+strconv.Itoa(w.rows), w.cells)
}

func (w *sheetWriter) Write(values []any) (err error) {
	for i, value := range values {
		switch value := value.(type) {
		case nil, bool:
			w.cells[i] = value
		case decimal.Decimal:
			w.cells[i] = w.number(value)
		default:
			if w.cells[i], err = w.textOrDate(expression.Text(value)); err != nil {
				return fmt.Errorf("column %s: %w", quote(w.names[i]), err)
			}
		}
	}
	return w.addRow()
}

// number is text where a spreadsheet would drop digits of it.
func (w *sheetWriter) number(d decimal.Decimal) any {
	digits := d.NumDigits()
	magnitude := digits + int(d.Exponent())
	if digits > floatDigits {
		digits = d.Normalize().NumDigits()
	}
	text := expression.Text(d)
	if digits > floatDigits || magnitude > floatDigits || magnitude < -floatDigits {
		return excelize.Cell{StyleID: w.text, Value: text}
	}
	value, _ := strconv.ParseFloat(text, 64)
	if magnitude > generalDigits && d.IsInteger() {
		return excelize.Cell{StyleID: w.whole, Value: value}
	}
	return value
}

func (w *sheetWriter) textOrDate(text string) (any, error) {
	// The library would cut the text short without a word.
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		return nil, fmt.Errorf("an xlsx cell holds at most %d characters, and this one has %d; shorten it, or write csv or jsonl instead",
			excelize.TotalCellChars, utf8.RuneCountInString(text))
	}
	if text == "" {
		return nil, nil
	}
	if len(text) == len(time.DateOnly) && text[4] == '-' {
		if date, err := time.Parse(time.DateOnly, text); err == nil && date.Year() > 1900 {
			return excelize.Cell{StyleID: w.date, Value: date.Unix()/secondsADay + unixFrom1900}, nil
		}
	}
	// In the text format, a cell stays text even after someone has edited it.
	if isDigit(text[0]) || isFormula(text) {
		return excelize.Cell{StyleID: w.text, Value: text}, nil
	}
	return text, nil
}

func (w *sheetWriter) Finish() error {
	if err := w.stream.Flush(); err != nil {
		return err
	}
	_, err := w.book.WriteToBuffer()
	return err
}

func (w *sheetWriter) Close() error { return w.book.Close() }
