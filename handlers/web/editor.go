package web

import (
	"errors"
	"strconv"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/views"
)

func showEditor(v *visit) (err error) {
	page := views.Editor{Frame: v.frame, Source: views.Starter}
	if v.frame.Process != nil {
		if page.Draft, err = v.read.Draft(v.frame.Process.Name); err != nil {
			return err
		}
		page.Source = string(page.Draft.Source)
	}
	return v.show(page)
}

// saveProcess is Save draft and, when asked, Publish.
func saveProcess(v *visit) error {
	revision, err := strconv.Atoi(v.field("revision"))
	if err != nil {
		return v.refuseEdit(fault.Errorf(fault.Invalid, "the form does not say which draft it follows; copy your text and open the editor again"), 0)
	}
	edit := catalog.Edit{Process: v.gin.Param("name"), Source: []byte(v.text("source")), From: &revision, Publish: v.field("action") == "publish"}
	draft, err := v.Catalog.SaveDraft(v.ctx, v.frame.Actor, edit)
	if err != nil {
		return v.refuseEdit(err, revision)
	}
	if !edit.Publish {
		return v.redirect("/processes/"+draft.Process+"/edit", views.DraftSaved)
	}
	return v.redirect("/processes/"+draft.Process, views.Published)
}

func (v *visit) refuseEdit(refusal error, revision int) (err error) {
	page := views.Editor{Frame: v.frame, Source: v.text("source"), Draft: models.Draft{Revision: revision}, Unsaved: true, Error: auth.MessageOf(refusal)}
	if problems, ok := errors.AsType[definition.Problems](refusal); ok {
		page.Problems, page.Error = problems, "Nothing was saved. Mend what is marked, then try again."
	}
	if fault.CodeOf(refusal) == fault.Conflict && v.frame.Process != nil {
		// Their draft is shown with its revision, so the next save replaces it knowingly.
		if page.Draft, err = v.read.Draft(v.frame.Process.Name); err != nil {
			return err
		}
		page.Overtaken = true
	}
	return v.refuse(refusal, page)
}
