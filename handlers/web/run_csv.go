package web

import (
	"fmt"
	"net/http"
	"time"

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
	v.gin.Header("Content-Type", "text/csv; charset=utf-8")
	v.gin.Header("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-%s.csv"`, run.Process, run.StartedAt.Time().In(v.frame.Zone).Format("20060102-150405")))
	if err := v.writeRecords(run, batch); err != nil {
		// Breaking the connection keeps part of a file from passing for the whole.
		v.Log.Warn("a CSV download was cut short", "run", run.ID.String(), "error", err)
		_ = http.NewResponseController(v.gin.Writer).SetWriteDeadline(time.Unix(1, 0))
	}
	return nil
}

func (v *visit) writeRecords(run models.Run, batch models.Page[models.RecordHistory]) error {
	file, err := views.NewRecordsCSV(v.gin.Writer, run)
	for err == nil {
		if err = file.Write(batch.Items); err != nil || batch.Next == "" {
			break
		}
		batch, err = v.read.Records(run, models.RecordFilter{}, models.Paging{Limit: csvBatch, Cursor: batch.Next})
	}
	return err
}
