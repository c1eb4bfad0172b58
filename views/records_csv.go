package views

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"github.com/baton/baton/models"
)

// RecordsCSV writes a run's records as a CSV file for a spreadsheet.
type RecordsCSV struct{ csv *csv.Writer }

// NewRecordsCSV starts the file with its header.
func NewRecordsCSV(w io.Writer, run models.Run) (RecordsCSV, error) {
	file := RecordsCSV{csv.NewWriter(w)}
	// Without a byte order mark, Excel does not read UTF-8.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return file, err
	}
	header := []string{"record", "key", "status", "note", "input"}
	for _, step := range run.Steps {
		header = append(header, step.ID+".status", step.ID+".error", step.ID+".output")
	}
	return file, file.row(header)
}

// Write adds records and sends them on.
func (f RecordsCSV) Write(records []models.RecordHistory) error {
	for _, record := range records {
		cells := []string{strconv.Itoa(record.Index + 1), record.Key, string(record.Status), record.Note, string(record.Input)}
		for _, step := range record.Steps {
			cells = append(cells, string(step.Status), step.Error, string(step.Output))
		}
		if err := f.row(cells); err != nil {
			return err
		}
	}
	f.csv.Flush()
	return f.csv.Error()
}

var (
	formulaStart   = regexp.MustCompile(`^[\s\p{Z}\p{C}]*[=+\-@＝＋－＠]|^[\t\r\n]`)
	negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)
)

// row puts an apostrophe before each cell that a spreadsheet would take for a formula.
func (f RecordsCSV) row(cells []string) error {
	for i, cell := range cells {
		if formulaStart.MatchString(cell) && !negativeNumber.MatchString(cell) {
			cells[i] = "'" + cell
		}
	}
	return f.csv.Write(cells)
}
