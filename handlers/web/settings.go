package web

import (
	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/views"
)

const (
	settingsPath  = "/settings"
	recentNotices = 10
)

func showSettings(v *visit) error { return v.settings(views.Settings{}) }

// settings fills in each section, and shows the page.
func (v *visit) settings(page views.Settings) error {
	here := *v.frame.URL
	here.Path = settingsPath // also after a test
	page.Frame = v.frame
	page.URL = &here
	recipients, err := v.read.WorkspaceRecipients(models.Paging{Limit: notify.MaxRecipients})
	if err != nil {
		return err
	}
	page.Recipients = recipients.Items
	if page.Notices, err = v.read.Notices(models.NoticeFilter{}, models.Paging{Limit: recentNotices}); err != nil {
		return err
	}
	return v.show(page)
}
