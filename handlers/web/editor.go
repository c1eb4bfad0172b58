package web

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/views"
)

func (v *visit) storedDesk() (views.Desk, error) {
	work, err := v.read.Work(v.frame.Process.Name)
	return views.Desk{Frame: v.frame, Work: work, Source: definition.Plain(work.Source), Revision: work.Revision}, err
}

// sentDesk is the text that a page sends. Someone who has seen another's save and keeps their own text sends that save's revision as `over`.
func (v *visit) sentDesk() (desk views.Desk, err error) {
	desk = views.Desk{Frame: v.frame, Source: definition.Plain([]byte(v.text("source")))}
	if desk.Revision, err = strconv.Atoi(cmp.Or(v.field("over"), v.field("revision"))); err != nil || desk.Revision < 1 {
		return desk, fault.Errorf(fault.Invalid, "the form does not say which draft it follows; copy your text and open the Builder again")
	}
	return desk, nil
}

// save stores a desk's text, and brings the desk up to date either way.
func (v *visit) save(desk *views.Desk) error {
	saved, refusal := v.Catalog.SaveWork(v.ctx, v.frame.Actor, desk.Process.Name, desk.Source, desk.Revision)
	var err error
	if desk.Unsaved = refusal != nil; desk.Unsaved {
		desk.Work, err = v.read.Work(desk.Process.Name)
	} else {
		desk.Work, desk.Revision = saved, saved.Revision
		desk.Process.Process, err = v.read.Process(desk.Process.Name)
	}
	return cmp.Or(refusal, err)
}

// check notes a desk's problems, and returns its process if it has none.
func (v *visit) check(desk *views.Desk) *definition.Process {
	parsed, err := catalog.Edit{Process: v.gin.Param("name"), Source: []byte(desk.Source)}.Check()
	desk.Problems = definition.ProblemsOf(err)
	return parsed
}

// withError words a refusal on the desk of a page, unless it is the conflict that the page shows anyway.
func withError(desk *views.Desk, refusal error, page views.Page) views.Page {
	if !desk.Overtaken() {
		desk.Error = auth.MessageOf(refusal)
	}
	return page
}

func showEditor(v *visit) error {
	desk, err := v.storedDesk()
	if err != nil {
		return err
	}
	v.check(&desk)
	return v.show(views.Editor{Desk: desk})
}

// saveEditor is the YAML view's saving, by itself or by Save draft, which Publish goes on from.
func saveEditor(v *visit) error {
	desk, err := v.sentDesk()
	if err != nil {
		return err
	}
	page := views.Editor{Desk: desk}
	v.check(&page.Desk)
	switch refusal := v.save(&page.Desk); {
	case refusal != nil:
		return v.refuse(refusal, withError(&page.Desk, refusal, &page))
	case v.gin.GetHeader(scriptHeader) != "":
		return v.show(page)
	case v.field("action") == "publish":
		return v.redirect(page.Home()+"/edit/publish?next="+page.Home()+"/edit/yaml", "")
	default:
		return v.redirect(page.Home()+"/edit/yaml", views.DraftSaved)
	}
}

func showNewEditor(v *visit) error {
	return v.show(views.Editor{Desk: views.Desk{Frame: v.frame, Source: views.Starter}})
}

// saveNewProcess makes a process of a file, which must be sound, and publishes it if asked.
func saveNewProcess(v *visit) error {
	edit := catalog.Edit{Source: []byte(v.text("source")), From: new(0), Publish: v.field("action") == "publish"}
	draft, err := v.Catalog.SaveDraft(v.ctx, v.frame.Actor, edit)
	switch {
	case err == nil && edit.Publish:
		return v.redirect("/processes/"+draft.Process, views.Published)
	case err == nil:
		return v.redirect("/processes/"+draft.Process+"/edit/yaml", views.DraftSaved)
	}
	desk := views.Desk{Frame: v.frame, Source: v.text("source"), Unsaved: true, Error: auth.MessageOf(err)}
	if problems, ok := errors.AsType[definition.Problems](err); ok {
		desk.Problems, desk.Error = problems, "Nothing was saved. Mend what is marked, then try again."
	}
	return v.refuse(err, views.Editor{Desk: desk})
}
