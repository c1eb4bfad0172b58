package views

import (
	"io"
	"strconv"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/tabular"
)

// RecordsCSV writes a run's records as a CSV file for a spreadsheet.
type RecordsCSV struct{ csv *tabular.CSV }

// NewRecordsCSV starts the file with its header.
func NewRecordsCSV(w io.Writer, run models.Run) (RecordsCSV, error) {
	header := []string{"record", "key", "status", "note", "input"}
	for _, step := range run.Steps.Of(status.EachRecord) {
		header = append(header, step.ID+".status", step.ID+".error", step.ID+".output")
	}
	csv, err := tabular.NewCSV(w, ',', header)
	return RecordsCSV{csv}, err
}

// Write adds records and sends them on.
func (f RecordsCSV) Write(records []models.RecordHistory) error {
	for _, record := range records {
		cells := []string{strconv.Itoa(record.Index + 1), record.Key, string(record.Status), record.Note, string(record.Input)}
		for _, step := range record.Steps {
			cells = append(cells, string(step.Status), step.Error, string(step.Output))
		}
		if err := f.csv.WriteText(cells); err != nil {
			return err
		}
	}
	return f.csv.Finish()
}
