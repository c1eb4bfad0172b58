package web

import (
	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/views"
)

func showSignIn(v *visit) error { return v.show(views.SignIn{Frame: v.frame}) }

func signIn(v *visit) error {
	email := v.field("email")
	session, err := v.Accounts.SignIn(v.ctx, email, v.input.Get("password"), v.gin.ClientIP())
	if err != nil {
		return v.refuse(err, views.SignIn{Frame: v.frame, Email: email, Error: auth.MessageOf(err)})
	}
	v.Guard.StartSession(v.gin, session)
	return v.redirect(v.frame.Back, "")
}

func signOut(v *visit) error {
	if err := v.Guard.EndSession(v.gin); err != nil {
		return err
	}
	return v.redirect("/sign-in", views.SignedOut)
}

// enter is the demo's signed-in link.
func enter(v *visit) error {
	session, err := v.Accounts.Enter(v.ctx, v.field("token"))
	if err != nil {
		return err
	}
	v.Guard.StartSession(v.gin, session)
	return v.redirect("/", "")
}
