// Package report says what a process does, as it stands: as data for a page, and as Markdown.
// All text in a Report is plain, and holds no credential that was recognised as one.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/baton/baton/processes/audit"
	"github.com/baton/baton/processes/definition"
)

// Context is what a report says that is not in the file.
type Context struct {
	// Version is 0 for the draft.
	Version int
	// Schedules and Triggers are in words.
	Schedules, Triggers []string
	// Connections are those that exist, of the ones that the process names.
	Connections []Connection
	Findings    []audit.Finding
}

// Connection is a connection without its secrets. Only Name is sure to be there.
type Connection struct{ Name, Type, Address, RateLimit string }

// Report is a process in sections that all have one shape.
type Report struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	// Standing is "Draft" or "Version 3".
	Standing string    `json:"standing"`
	Sections []Section `json:"sections"`
}

// Section is shown as its title, then its lines, settings and parts.
type Section struct {
	// ID suits an anchor.
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Lines    []string  `json:"lines,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
	Parts    []Part    `json:"parts,omitempty"`
}

// Part is a step, a connection or a recipient.
type Part struct {
	// Step is the id of a step.
	Step  string `json:"step,omitempty"`
	Title string `json:"title"`
	// Summary is one line, such as "http, changes something".
	Summary  string    `json:"summary,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
}

// Setting is a field and its value as written, which may have several lines.
type Setting struct {
	// Name is a path, such as retry.attempts.
	Name  string `json:"name"`
	Value string `json:"value"`
	// Doc says what the field is for. It is empty where the name is the user's own.
	Doc string `json:"doc,omitempty"`
	// Default says that the file leaves the field out.
	Default bool `json:"default,omitempty"`
}

// Of reports on a process, and takes the file that it was parsed from.
func Of(process *definition.Process, source []byte, context Context) Report {
	b := &builder{Context: context, process: process, file: mask(definition.Outline(source))}
	r := Report{Name: process.Name, Title: cmp.Or(process.Title, process.Name), Description: b.take("description").Text, Standing: "Draft"}
	if context.Version > 0 {
		r.Standing = fmt.Sprintf("Version %d", context.Version)
	}
	b.take("name")
	b.take("title")
	r.Sections = []Section{
		b.findings(),
		b.timing(),
		b.steps("before", "Before the fetch", process.Before),
		b.source(),
		b.steps("steps", "For each record", process.Steps),
		b.steps("after", "After the records", process.After),
		{ID: "output", Title: "Output", Settings: b.settings("output")},
		{ID: "variables", Title: "Variables", Settings: flattenAll("", b.take("variables").Parts)},
		b.connections(),
		b.failures(),
		b.spend(),
		b.notifications(),
	}
	r.Sections = append(r.Sections, Section{ID: "other", Title: "Other settings", Settings: flattenAll("", b.file.Parts)})
	r.Sections = slices.DeleteFunc(r.Sections, func(s Section) bool { return len(s.Lines)+len(s.Settings)+len(s.Parts) == 0 })
	return r
}

// builder shares a file's fields out among the sections. What none takes is still shown.
type builder struct {
	Context
	process *definition.Process
	file    definition.Written
}

func (b *builder) take(name string) definition.Written {
	field := b.file.Get(name)
	b.file.Parts = slices.DeleteFunc(b.file.Parts, func(part definition.Written) bool { return part.Name == name })
	return field
}

func (b *builder) settings(names ...string) (all []Setting) {
	for _, name := range names {
		if field := b.take(name); field.Name != "" {
			all = append(all, flatten(name, field)...)
		}
	}
	return all
}
