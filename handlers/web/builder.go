package web

import "github.com/baton/baton/models/accounts"

func (s *site) builderRoutes() {
	s.form(accounts.Editor, "/new-process", showEditor, saveProcess)
	s.form(accounts.Editor, "/processes/:name/edit", inProcess(showEditor), inProcess(saveProcess))
	s.pages.POST("/check-process", s.as(accounts.Editor, checkProcess))
}
