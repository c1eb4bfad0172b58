package web

import "github.com/baton/baton/models/accounts"

func (s *site) debugRoutes() {
	s.page(accounts.Viewer, "/log", showLog)
	s.page(accounts.Viewer, "/log/:id", showLogEntry)
	s.page(accounts.Viewer, "/processes/:name/log", inProcess(showLog))
	s.page(accounts.Viewer, "/processes/:name/versions", inProcess(showVersions))
	s.page(accounts.Viewer, "/processes/:name/versions/:number", inProcess(showVersions))
	s.form(accounts.Editor, "/processes/:name/versions/:number/roll-back", inProcess(confirmRollBack), rollBack)
	s.page(accounts.Viewer, "/processes/:name/report", inProcess(showReport))
	s.page(accounts.Viewer, "/processes/:name/report.md", downloadReport)
}
