package web

import (
	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/views"
)

func notFound(*visit) error {
	return fault.Errorf(fault.NotFound, "there is no page at this address; check it for a typing mistake")
}

func (v *visit) showTrouble(err error) {
	page := views.Trouble{Frame: v.frame, Headline: "That did not work", Message: auth.MessageOf(err)}
	switch fault.CodeOf(err) {
	case fault.NotFound:
		page.Headline = "Not found"
	case fault.Forbidden:
		page.Headline = "No access"
	case fault.Conflict:
		page.Headline = "Nothing was changed"
	}
	if err := v.refuse(err, page); err != nil {
		auth.Refuse(v.gin, err)
	}
}
