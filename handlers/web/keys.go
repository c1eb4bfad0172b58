package web

import "github.com/baton/baton/views"

func showKeys(v *visit) (err error) {
	page := views.Keys{Frame: v.frame}
	if page.Keys, err = v.read.RememberedKeys(v.frame.Process.Name, v.field("q"), v.paging("cursor")); err != nil {
		return err
	}
	if process := v.frame.Process; process.Version > 0 {
		published, err := v.Catalog.Definition(v.ctx, process.Name, process.Version)
		if err != nil {
			return err
		}
		page.Once = published.Once
	}
	return v.show(page)
}

// The key is taken as it is sent: spaces around it count.
func confirmForget(v *visit) error {
	holder, err := v.read.RememberedKey(v.frame.Process.Name, v.input.Get("key"))
	if err != nil {
		return err
	}
	return v.show(views.ConfirmForget(v.frame, holder))
}

func forgetKey(v *visit) error {
	if _, err := v.Control.ForgetKey(v.ctx, v.frame.Actor, v.gin.Param("name"), v.gin.Query("key")); err != nil {
		return err
	}
	return v.redirect(v.frame.Back, views.KeyForgotten)
}
