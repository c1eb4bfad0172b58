package web

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/views"
)

func showRun(v *visit) (err error) {
	page := views.Run{Frame: v.frame, Filter: models.RecordFilter{Status: status.Record(v.field("status")), Key: v.field("key")}}
	if page.Run, err = v.run(); err != nil {
		return err
	}
	if page.Of, err = v.read.Process(page.Run.Process); err != nil {
		return err
	}
	if page.Cycle, err = optional(v.read.Cycle, page.Run.CycleID); err != nil {
		return err
	}
	if page.NextJob, err = optional(v.read.Job, page.Run.NextJobID); err != nil {
		return err
	}
	if page.MendJob, err = optional(v.read.Job, page.Run.MendJobID); err != nil {
		return err
	}
	if page.Records, err = v.read.Records(page.Run, page.Filter, models.Paging{Limit: runPageRows, Cursor: v.field("cursor")}); err != nil {
		return err
	}
	if page.Stages, err = v.read.Stages(page.Run); err != nil {
		return err
	}
	if page.Log, err = v.read.Log(models.LogFilter{RunID: page.Run.ID}, models.Paging{Limit: runPageRows, Cursor: v.field("log")}); err != nil {
		return err
	}
	return v.show(page)
}

// runPageRows keeps the log within reach below the records.
const runPageRows = 25

// run reads the run in the address.
func (v *visit) run() (models.Run, error) {
	id, err := v.id("run")
	if err != nil {
		return models.Run{}, err
	}
	return v.read.Run(id)
}

// optional reads what an id names, or nothing for the zero id.
func optional[T any](find func(models.ID) (T, error), id models.ID) (found T, err error) {
	if id.IsZero() {
		return found, nil
	}
	return find(id)
}
