package web

import "github.com/baton/baton/models/accounts"

func (s *site) debugRoutes() {
	s.page(accounts.Viewer, "/log", showLog)
	s.page(accounts.Viewer, "/log/:id", showLogEntry)
	s.page(accounts.Viewer, "/processes/:name/log", inProcess(showLog))
}
