package api

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/baton/baton/handlers/download"
	"github.com/baton/baton/jobs/explore"
	"github.com/baton/baton/models/accounts"
)

// Table is a page of what a step, or the source, gave over a run's records.
type Table struct {
	RunID       string        `json:"run_id" doc:"Empty if no recent run has a result of the step"`
	Step        string        `json:"step"`
	State       explore.State `json:"state" enum:"ready,empty,not_run"`
	Total       int           `json:"total" doc:"How many records have a result, of the given status if there is one"`
	Columns     []TableColumn `json:"columns" nullable:"false" doc:"Those of this page's rows"`
	MoreColumns bool          `json:"more_columns,omitempty" doc:"There are more than fit; a download has them all"`
	Items       []TableRow    `json:"items" nullable:"false"`
	NextCursor  string        `json:"next_cursor" doc:"The cursor of the next page; empty on the last"`
	Partial     *TableReach   `json:"partial,omitempty" doc:"Present if the reading stopped short of the run's end for the work that it took"`
}

// TableColumn is a field of the outputs, named by its path.
type TableColumn struct {
	Name  string       `json:"name"`
	Type  explore.Type `json:"type" enum:"null,boolean,number,date,time,text,list,object,mixed"`
	Empty int          `json:"empty" doc:"How many rows on this page have it missing, null or as text of nothing"`
}

// TableRow is a record's output, or one item of the list in it.
type TableRow struct {
	Index  int                        `json:"index"`
	Item   int                        `json:"item,omitempty" doc:"Its place in the record's list, from 1"`
	Key    string                     `json:"key"`
	Status string                     `json:"status" doc:"The step's, or for the source the record's"`
	Error  string                     `json:"error"`
	Dry    bool                       `json:"dry,omitempty" doc:"A dry run left the step out; the values are what it would have sent"`
	Values map[string]json.RawMessage `json:"values" doc:"By column, without those that the row lacks"`
}

// TableReach is the part of a run that was looked at.
type TableReach struct {
	From          int    `json:"from" doc:"The index of its first record"`
	To            int    `json:"to" doc:"The index of the first record beyond it"`
	FurtherCursor string `json:"further_cursor" doc:"Goes on from there; a sorted table is then sorted afresh"`
}

// TableOf is a table as the API shows it.
func TableOf(t explore.Table) Table {
	table := Table{RunID: t.Run.ID.String(), Step: t.Step.ID, State: t.State, Total: t.Total, MoreColumns: t.MoreColumns, NextCursor: t.Next}
	table.Columns = each(t.Columns, func(c explore.Column) TableColumn { return TableColumn{c.Name, c.Type, c.Empty} })
	table.Items = each(t.Rows, func(row explore.Row) TableRow {
		values := map[string]json.RawMessage{}
		for i, cell := range row.Cells {
			if cell.Type != explore.Missing {
				values[t.Columns[i].Name] = cell.JSON()
			}
		}
		return TableRow{row.Index, row.Item, row.Key, row.Status, row.Error, row.Dry, values}
	})
	if t.Partial {
		table.Partial = &TableReach{t.From, t.To, t.Further}
	}
	return table
}

type tableMatch explore.Match

func (tableMatch) Schema(huma.Registry) *huma.Schema { return oneOf(explore.Matches()) }

// TableFilter picks a table's rows.
type TableFilter struct {
	Step   string     `query:"step" doc:"Absent for the source's records"`
	List   string     `query:"list" doc:"A column of lists whose items are to be the rows"`
	Status string     `query:"status"`
	Text   string     `query:"q" doc:"Keeps the rows that hold this text in their key, their error or a value"`
	Column string     `query:"column" doc:"A column to test, or #key"`
	Match  tableMatch `query:"match"`
	Value  string     `query:"value"`
}

func (f TableFilter) query() explore.Query {
	return explore.Query{Step: f.Step, List: f.List, Status: f.Status, Text: f.Text, Column: f.Column, Match: explore.Match(f.Match), Value: f.Value}
}

// TablePage picks a page of those rows.
type TablePage struct {
	TableFilter
	Sort   string `query:"sort" doc:"A column, #key or #status"`
	Order  string `query:"order" enum:"asc,desc" default:"asc"`
	From   int    `query:"from" minimum:"0" doc:"The index of the record to start at"`
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	Cursor string `query:"cursor" doc:"A next_cursor or a further_cursor"`
}

func (p TablePage) query() explore.Query {
	q := p.TableFilter.query()
	q.Sort, q.Descending, q.From, q.Limit, q.Cursor = p.Sort, p.Order == "desc", p.From, p.Limit, p.Cursor
	return q
}

type runTableQuery struct {
	Run string `path:"id"`
	TablePage
}

type processTableQuery struct {
	Name string `path:"name"`
	TablePage
}

type tableFileQuery struct {
	Run string `path:"id"`
	TableFilter
	Format string `query:"format" enum:"csv,xlsx" default:"csv"`
}

func (s *server) dataRoutes() {
	handle(s, route{at: "GET /runs/{id}/table", role: accounts.Viewer, id: "getRunTable", summary: "Get a step's output as a table"}, s.runTable)
	handle(s, route{at: "GET /processes/{name}/table", role: accounts.Viewer, id: "getProcessTable", summary: "Get a step's newest output as a table"}, s.processTable)
	file := register(s, route{at: "GET /runs/{id}/table/download", role: accounts.Viewer, id: "downloadTable", summary: "Download a step's output"}, s.tableFile)
	file.Responses["200"].Content = map[string]*huma.MediaType{explore.ContentType("csv"): {}, explore.ContentType("xlsx"): {}}
	s.versionRoutes()
}

func (s *server) runTable(ctx context.Context, in *runTableQuery) (Table, error) {
	read := s.Store.Read(ctx)
	run, err := findRun(read, in.Run)
	if err != nil {
		return Table{}, err
	}
	table, err := explore.Read(read, run, in.query())
	return TableOf(table), badFilter(err)
}

func (s *server) processTable(ctx context.Context, in *processTableQuery) (Table, error) {
	read := s.Store.Read(ctx)
	if _, err := read.Process(in.Name); err != nil {
		return Table{}, err
	}
	table, err := explore.Newest(read, in.Name, in.query())
	return TableOf(table), err
}

func (s *server) tableFile(ctx context.Context, in *tableFileQuery) (*huma.StreamResponse, error) {
	read := s.Store.Read(ctx)
	run, err := findRun(read, in.Run)
	return &huma.StreamResponse{Body: func(answer huma.Context) {
		c := humagin.Unwrap(answer)
		err := download.Send(c, explore.FileName(run, in.Step, in.Format, time.UTC), explore.ContentType(in.Format), func(out io.Writer) error {
			return explore.Download(read, run, in.query(), in.Format, out)
		})
		if err != nil {
			Refuse(c, badFilter(err))
		}
	}}, err
}
