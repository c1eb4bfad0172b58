package web

import (
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/views"
)

func (s *site) notificationRoutes() {
	s.page(accounts.Admin, settingsPath, showSettings)
	s.form(accounts.Admin, "/settings/recipients/new", showRecipient, saveRecipient)
	s.form(accounts.Admin, "/settings/recipients/:id", showRecipient, saveRecipient)
	s.form(accounts.Admin, "/settings/recipients/:id/test", showSettings, testRecipient)
	s.form(accounts.Admin, "/settings/recipients/:id/remove", confirmRemoveRecipient, onID("recipient", s.Notifier.DeleteRecipient, views.RecipientRemoved))

	s.page(accounts.Viewer, "/notices", showNotices)
	s.form(accounts.Operator, "/notices/:id/retry", confirmNotices(views.ConfirmRetryNotices), onID("notice", s.Notifier.RetryNotices, views.NoticesRetried))
	s.form(accounts.Operator, "/notices/:id/drop", confirmNotices(views.ConfirmDropNotices), onID("notice", s.Notifier.DropNotices, views.NoticesDropped))
}

func showNotices(v *visit) (err error) {
	page, filter := views.Notices{Frame: v.frame}, models.NoticeFilter{Process: v.field("process")}
	if wanted := v.field("status"); wanted != "" {
		filter.Statuses = []status.Notice{status.Notice(wanted)}
	}
	if page.Notices, err = v.read.Notices(filter, v.paging("cursor")); err != nil {
		return err
	}
	return v.show(page)
}

func confirmNotices(word func(views.Frame, models.Notice, int) views.Confirm) handler {
	return func(v *visit) error {
		id, err := v.id("notice")
		if err != nil {
			return err
		}
		notice, err := v.read.Notice(id)
		if err != nil {
			return err
		}
		undelivered, err := v.read.CountNotices(models.NoticeFilter{Lane: notice.Lane, Statuses: models.Undelivered()})
		if err != nil {
			return err
		}
		return v.show(word(v.frame, notice, undelivered))
	}
}
