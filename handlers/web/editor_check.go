package web

import "github.com/baton/baton/views"

// checkProcess draws the YAML view of a process that is not saved yet, for its problems as it is typed.
func checkProcess(v *visit) error {
	desk := views.Desk{Frame: v.frame, Source: v.text("source"), Unsaved: true}
	v.check(&desk)
	return v.show(views.Editor{Desk: desk})
}
