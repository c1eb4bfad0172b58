package web

import (
	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/views"
)

func (v *visit) profile() views.Profile {
	return views.Profile{Frame: v.frame, User: auth.UserOf(v.ctx)}
}

func showProfile(v *visit) error { return v.show(v.profile()) }

func setTimezone(v *visit) error {
	if err := v.Accounts.SetTimezone(v.ctx, v.frame.Actor, v.field("timezone")); err != nil {
		page := v.profile()
		page.User.Timezone, page.TimezoneError = v.field("timezone"), auth.MessageOf(err)
		return v.refuse(err, page)
	}
	return v.redirect("/profile", views.TimezoneSaved)
}

func changePassword(v *visit) error {
	session, err := v.Accounts.ChangePassword(v.ctx, v.frame.Actor, v.input.Get("current"), v.input.Get("password"))
	if err != nil {
		page := v.profile()
		page.PasswordError = auth.MessageOf(err)
		return v.refuse(err, page)
	}
	v.Guard.StartSession(v.gin, session)
	return v.redirect("/profile", views.PasswordChanged)
}
