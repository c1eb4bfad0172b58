package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/baton/baton/models"
)

// unsent is what a step of a dry run would have sent.
type unsent struct {
	Record string          `json:"record"`
	Step   string          `json:"step"`
	Output json.RawMessage `json:"output"`
}

// unsentOf lists what a dry run would have sent: under before, for its first models.MaxLimit records, and under after.
func unsentOf(read models.Reader, run models.Run) (all []unsent, err error) {
	if !run.Trial.Dry {
		return nil, nil
	}
	stages, err := read.Stages(run)
	if err != nil {
		return nil, err
	}
	page, err := read.Records(run, models.RecordFilter{}, models.Paging{Limit: models.MaxLimit})
	for _, record := range slices.Concat([]models.RecordHistory{stages[models.BeforeIndex]}, page.Items, []models.RecordHistory{stages[models.AfterIndex]}) {
		name := cmp.Or(string(models.StageAt(record.Index)), record.Key, strconv.Itoa(record.Index+1))
		for _, step := range record.Steps {
			if step.Detail.Dry && step.Output != nil {
				all = append(all, unsent{name, run.Steps[step.Position].ID, step.Output})
			}
		}
	}
	return all, err
}

func printUnsent(c console, run models.Run, all []unsent) {
	for _, u := range all {
		fmt.Fprintf(c.out, "%s %s would send %s\n", u.Step, oneLine(u.Record), oneLine(string(u.Output)))
	}
	if run.Trial.Dry && run.Total > models.MaxLimit {
		fmt.Fprintf(c.out, "Only the first %d records are shown.\n", models.MaxLimit)
	}
	if run.Trial.Dry {
		fmt.Fprintln(c.out, "This was a dry run: nothing was changed.")
	}
}
