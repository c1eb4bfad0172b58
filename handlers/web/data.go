package web

import (
	"io"
	"strconv"
	"strings"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/handlers/download"
	"github.com/baton/baton/jobs/explore"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/views"
)

func (s *site) dataRoutes() {
	s.page(accounts.Viewer, "/runs/:id/preview", showRunPreview)
	s.page(accounts.Viewer, "/processes/:name/preview", showProcessPreview)
	s.page(accounts.Viewer, "/runs/:id/table", showExplorer)
	s.page(accounts.Viewer, "/runs/:id/table.csv", downloadTable("csv"))
	s.page(accounts.Viewer, "/runs/:id/table.xlsx", downloadTable("xlsx"))
}

func (v *visit) tableQuery() explore.Query {
	return explore.Query{
		Step: v.field("step"), List: v.field("list"), Status: v.field("status"), Text: v.field("q"),
		Column: v.field("column"), Match: explore.Match(v.field("match")), Value: v.field("value"),
		Sort: v.field("sort"), Descending: v.field("order") == "desc", Cursor: v.field("cursor"),
	}
}

func showRunPreview(v *visit) error {
	run, err := v.run()
	if err != nil {
		return err
	}
	data := views.Data{Frame: v.frame, Query: v.tableQuery()}
	if data.Table, err = explore.Read(v.read, run, data.Query); err != nil {
		return err
	}
	return v.show(views.Preview{Data: data})
}

func showProcessPreview(v *visit) error {
	process, err := v.read.Process(v.gin.Param("name"))
	if err != nil {
		return err
	}
	data := views.Data{Frame: v.frame, Query: v.tableQuery()}
	if data.Table, err = explore.Newest(v.read, process.Name, data.Query); err != nil {
		return err
	}
	return v.show(views.Preview{Data: data})
}

func showExplorer(v *visit) error {
	run, err := v.run()
	if err != nil {
		return err
	}
	page := views.Explorer{Data: views.Data{Frame: v.frame, Query: v.tableQuery()}}
	if page.Of, err = v.read.Process(run.Process); err != nil {
		return err
	}
	if page.Query.From, err = v.firstRecord(); err == nil {
		page.Table, err = explore.Read(v.read, run, page.Query)
	}
	if fault.CodeOf(err) == fault.Invalid {
		return v.refuseFilters(err, run, page)
	}
	if err != nil {
		return err
	}
	return v.show(page)
}

// refuseFilters keeps the filters as they were typed, over the table without them.
func (v *visit) refuseFilters(refusal error, run models.Run, page views.Explorer) (err error) {
	if page.Table, err = explore.Read(v.read, run, explore.Query{Step: page.Query.Step, List: page.Query.List}); err != nil {
		return err
	}
	page.Error, page.Next = auth.MessageOf(refusal), ""
	return v.refuse(refusal, page)
}

// firstRecord is the index of the record whose number was typed, which may be written as the page writes it.
func (v *visit) firstRecord() (int, error) {
	typed := v.field("from")
	if typed == "" {
		return 0, nil
	}
	number, err := strconv.Atoi(strings.NewReplacer(",", "", " ", "").Replace(typed))
	if err != nil || number < 1 {
		return 0, fault.Errorf(fault.Invalid, "From record takes a record's number, such as 2500, not %.40q", typed)
	}
	return number - 1, nil
}

func downloadTable(format string) handler {
	return func(v *visit) error {
		run, err := v.run()
		if err != nil {
			return err
		}
		query := v.tableQuery()
		return download.Send(v.gin, explore.FileName(run, query.Step, format, v.frame.Zone), explore.ContentType(format), func(out io.Writer) error {
			return explore.Download(v.read, run, query, format, out)
		})
	}
}
