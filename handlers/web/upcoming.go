package web

import (
	"github.com/baton/baton/jobs/upcoming"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/views"
)

func (s *site) upcomingRoutes() { s.page(accounts.Viewer, "/upcoming", showUpcoming) }

func showUpcoming(v *visit) error {
	sight, err := views.SightOf(v.frame, v.field("view"), v.field("date"), v.processName())
	if err != nil {
		return err
	}
	if sight.Filter != "" {
		if _, err := v.read.Process(sight.Filter); err != nil {
			return err
		}
	}
	plan, err := upcoming.Read(v.read, v.frame.Now, sight.Query(v.frame.Zone))
	if err != nil {
		return err
	}
	page, err := views.NewUpcoming(v.frame, sight, plan, v.field("cursor"))
	if err != nil {
		return err
	}
	return v.show(page)
}
