package web

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/views"
)

func showHistory(v *visit) error {
	filter := models.RunFilter{
		Process: v.processName(), Origin: status.Origin(v.field("origin")), Key: v.field("key"), HideIdle: v.field("idle") == "hide",
	}
	if outcome := v.field("status"); outcome != "" {
		filter.Statuses = []status.Run{status.Run(outcome)}
	}
	runs, err := v.read.Runs(filter, v.paging("cursor"))
	if err != nil {
		return err
	}
	page := views.History{Frame: v.frame, Filter: filter, Runs: runs.Items, Next: runs.Next}
	if filter.Key != "" {
		if page.Found, err = v.read.RecordsWithKey(runs.Items, filter.Key); err != nil {
			return err
		}
	}
	if page.Titles, err = v.titles(); err != nil {
		return err
	}
	return v.show(page)
}
