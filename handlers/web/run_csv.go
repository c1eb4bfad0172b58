package web

import (
	"fmt"
	"io"

	"github.com/baton/baton/handlers/download"
	"github.com/baton/baton/models"
	"github.com/baton/baton/views"
)

const csvBatch = 200

// downloadRecords streams a run's records, a batch at a time.
func downloadRecords(v *visit) error {
	run, err := v.run()
	if err != nil {
		return err
	}
	batch, err := v.read.Records(run, models.RecordFilter{}, models.Paging{Limit: csvBatch})
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s-%s.csv", run.Process, run.StartedAt.Time().In(v.frame.Zone).Format("20060102-150405"))
	return download.Send(v.gin, name, "text/csv; charset=utf-8", func(w io.Writer) error { return v.writeRecords(w, run, batch) })
}

func (v *visit) writeRecords(w io.Writer, run models.Run, batch models.Page[models.RecordHistory]) error {
	file, err := views.NewRecordsCSV(w, run)
	for err == nil {
		if err = file.Write(batch.Items); err != nil || batch.Next == "" {
			break
		}
		batch, err = v.read.Records(run, models.RecordFilter{}, models.Paging{Limit: csvBatch, Cursor: batch.Next})
	}
	return err
}
