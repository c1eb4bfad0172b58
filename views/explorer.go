package views

import (
	"slices"

	"github.com/baton/baton/jobs/explore"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Explorer is the Table Explorer.
type Explorer struct {
	Data
	Of models.Process
	// Error is what is wrong with the filters.
	Error string
}

func (Explorer) template() string { return "explorer" }

// Download is the address of the filtered rows as a file.
func (e Explorer) Download(format string) string {
	return e.Address("table."+format, "cursor", "from", "sort", "order")
}

// Filtered reports whether the reader has narrowed the table.
func (e Explorer) Filtered() bool {
	return e.Query.Searches() || e.Query.Status != "" || e.Query.From > 0 || e.Query.Value != ""
}

// Steps are the run's, in the order that they run.
func (e Explorer) Steps() models.StepTallies { return inOrder(e.Run.Steps) }

func inOrder(steps models.StepTallies) models.StepTallies {
	return slices.Concat(steps.Of(status.Before), steps.Of(status.EachRecord), steps.Of(status.After))
}

// TableChoice is an option of one of the Explorer's filters.
type TableChoice struct{ Value, Label string }

// ColumnChoices are the columns to filter by, among them the chosen one even if no row here has it.
func (e Explorer) ColumnChoices() []TableChoice {
	choices := []TableChoice{{explore.KeyColumn, "Key"}}
	for _, column := range e.Columns {
		choices = append(choices, TableChoice{column.Name, column.Name})
	}
	if chosen := e.Query.Column; chosen != "" && !slices.ContainsFunc(choices, func(c TableChoice) bool { return c.Value == chosen }) {
		choices = append(choices, TableChoice{chosen, chosen})
	}
	return choices
}

// MatchChoices are the tests of a column's value.
func (Explorer) MatchChoices() (choices []TableChoice) {
	words := map[explore.Match]string{
		explore.Is: "is", explore.IsNot: "is not", explore.Contains: "contains", explore.Above: "is above", explore.Below: "is below",
		explore.IsEmpty: "is empty", explore.NotEmpty: "is not empty",
	}
	for _, match := range explore.Matches() {
		choices = append(choices, TableChoice{string(match), words[match]})
	}
	return choices
}
