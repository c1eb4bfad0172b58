package web

import (
	"strconv"

	"github.com/baton/baton/views"
)

func showRecord(v *visit) (err error) {
	page := views.Record{Frame: v.frame}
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
	if v.field("next") == "" {
		page.Back = "/runs/" + page.Run.ID.String()
	}
	return v.show(page)
}
