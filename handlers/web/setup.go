package web

import (
	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/views"
)

func showSetup(v *visit) error {
	if err := v.Accounts.CheckSetup(v.ctx, v.field("token")); err != nil {
		return err
	}
	return v.show(views.Setup{Frame: v.frame, Token: v.field("token")})
}

func completeSetup(v *visit) error {
	page := views.Setup{Frame: v.frame, Token: v.field("token"), Email: v.field("email")}
	session, err := v.Accounts.CompleteSetup(v.ctx, page.Token, page.Email, v.input.Get("password"))
	if err != nil {
		page.Error = auth.MessageOf(err)
		return v.refuse(err, page)
	}
	v.Guard.StartSession(v.gin, session)
	return v.redirect("/", views.Welcome)
}
