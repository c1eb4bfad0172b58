package web

import (
	"cmp"
	"io/fs"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/builder"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/views"
)

// newProcessPage also returns the text of each recipe, by name.
func (v *visit) newProcessPage() (page views.NewProcess, texts map[string]string, err error) {
	page = views.NewProcess{Frame: v.frame, Title: v.field("title"), Name: v.field("name"), Recipe: v.field("recipe")}
	texts = map[string]string{"": builder.Blank}
	if v.Recipes == nil {
		return page, texts, nil
	}
	names, err := fs.Glob(v.Recipes, "*.yaml")
	for _, name := range names {
		source, err := fs.ReadFile(v.Recipes, name)
		if err != nil {
			return page, nil, err
		}
		recipe, err := definition.Parse(source)
		if err != nil {
			return page, nil, err
		}
		page.Recipes, texts[recipe.Name] = append(page.Recipes, recipe), string(source)
	}
	return page, texts, err
}

func showNewProcess(v *visit) error {
	page, _, err := v.newProcessPage()
	if err != nil {
		return err
	}
	return v.show(page)
}

func startProcess(v *visit) error {
	page, texts, err := v.newProcessPage()
	if err != nil {
		return err
	}
	name := cmp.Or(page.Name, builder.NameFor(page.Title))
	if err := v.begin(texts[page.Recipe], name, page.Title); err != nil {
		if page.Name, page.Error = name, auth.MessageOf(err); fault.CodeOf(err) == fault.Invalid {
			page.Error = definition.ProblemsOf(err)[0].Message
		}
		return v.refuse(err, page)
	}
	return v.redirect("/processes/"+name+"/edit?at=source", "")
}

func (v *visit) begin(text, name, title string) error {
	switch {
	case text == "":
		return fault.Errorf(fault.Invalid, "there is no such recipe; choose one from the list")
	case title == "":
		return fault.Errorf(fault.Invalid, "give the process a title")
	case name == "":
		return fault.Errorf(fault.Invalid, "give the process a name for addresses too, such as invoice-reminders")
	}
	file, err := builder.Start(text, name, title)
	if err != nil {
		return err
	}
	draft, err := v.Catalog.SaveDraft(v.ctx, v.frame.Actor, catalog.Edit{Source: []byte(file.Text), From: new(0)})
	if err != nil || text != builder.Blank {
		return err
	}
	if file, err = file.Delete(file.Tile("steps.0")); err == nil {
		_, err = v.Catalog.SaveWork(v.ctx, v.frame.Actor, name, file.Text, draft.Revision)
	}
	return err
}
