package api

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// List is one page of a list.
type List[T any] struct {
	Items      []T    `json:"items" nullable:"false"`
	NextCursor string `json:"next_cursor" doc:"The cursor of the next page; empty on the last"`
}

func listOf[Row, T any](page models.Page[Row], show func(Row) T) List[T] {
	return List[T]{each(page.Items, show), page.Next}
}

// each never returns nil, so an empty list is [] in JSON.
func each[Row, T any](rows []Row, show func(Row) T) []T {
	shown := make([]T, len(rows))
	for i, row := range rows {
		shown[i] = show(row)
	}
	return shown
}

// Paging is the part of a list's query that picks the page. huma reads only embedded types that are exported.
type Paging struct {
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before"`
}

func (p Paging) paging() models.Paging { return models.Paging(p) }

// checkProcess refuses a filter on a process that does not exist, whose empty list would look like a quiet one.
func checkProcess(read models.Reader, name string) error {
	if name == "" {
		return nil
	}
	_, err := read.Process(name)
	return badFilter(err)
}

// badFilter makes a filter that names nothing invalid input: the list itself exists.
func badFilter(err error) error {
	if fault.CodeOf(err) == fault.NotFound {
		return fault.Errorf(fault.Invalid, "%w", err)
	}
	return err
}

// only is a filter on one value, or on none for the empty one.
func only[T ~string](value T) []T {
	if value == "" {
		return nil
	}
	return []T{value}
}

// oneOf is the schema of a filter, which huma holds the query to.
func oneOf[T ~string](values []T) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: each(values, func(value T) any { return string(value) })}
}
