package web

import (
	"strconv"

	"github.com/baton/baton/models"
	"github.com/baton/baton/views"
)

func showRecord(v *visit) (err error) {
	page := views.Record{Frame: v.frame, Children: map[models.ID][]models.Progress{}, Approvals: map[models.ID]models.Approval{}}
	if page.Run, err = v.run(); err != nil {
		return err
	}
	index, err := strconv.Atoi(v.gin.Param("index"))
	if err != nil {
		return notFound(v)
	}
	if page.Record, err = v.read.Record(page.Run, index); err != nil {
		return err
	}
	if page.Of, err = v.read.Process(page.Run.Process); err != nil {
		return err
	}
	if err := v.addContinuation(&page); err != nil {
		return err
	}
	if err := v.addLinks(&page, page.Results()); err != nil {
		return err
	}
	if v.field("next") == "" {
		page.Back = "/runs/" + page.Run.ID.String()
	}
	return v.show(page)
}

// addContinuation says whether the record can be resumed, or where it has been.
func (v *visit) addContinuation(page *views.Record) error {
	record := page.Record
	left, err := v.read.LeftAmong(page.Run, []models.RecordHistory{record})
	if page.Left = left[record.Index]; err != nil || page.Left {
		return err
	}
	if page.ContinuedIn, err = kept(v.read.Run, record.ResumedIn); err != nil || page.ContinuedIn.ID.IsZero() || record.Key == "" {
		return err
	}
	found, err := v.read.RecordsWithKey([]models.Run{page.ContinuedIn}, record.Key)
	for _, heir := range found[record.ResumedIn] {
		if heir.Seed == record.KeySeed() {
			page.Continued = &heir
		}
	}
	return err
}

// addLinks reads the children and approvals of the results that are shown.
func (v *visit) addLinks(page *views.Record, results []views.Result) (err error) {
	for _, result := range results {
		if page.Children[result.Detail.Child], err = v.read.Tries(result.Detail.Child); err != nil {
			return err
		}
		approval, err := kept(v.read.Approval, result.Detail.Approval)
		if err != nil {
			return err
		}
		if !approval.ID.IsZero() {
			page.Approvals[approval.ID] = approval.AsOf(v.frame.Now)
		}
		if err := v.addLinks(page, result.Items); err != nil {
			return err
		}
	}
	return nil
}
