package views

import (
	"maps"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/sources"
	"github.com/baton/baton/processes/steps"
)

// Desk is the text that the Builder and its YAML view are working on.
type Desk struct {
	Frame
	Source string
	// Work is what is stored, and Revision what Source follows. They differ when someone else has saved meanwhile.
	Work     models.Work
	Revision int
	// Unsaved says that something was sent and not stored, and Error why, if no field says so.
	Unsaved  bool
	Error    string
	Problems definition.Problems
}

// Overtaken reports whether someone else has saved while Source was being edited.
func (d Desk) Overtaken() bool { return d.Unsaved && d.Revision != d.Work.Revision }

// Theirs is what keeping Source would do to the stored text.
func (d Desk) Theirs() Diff { return DiffOf(d.Work.Source, []byte(d.Source)) }

// Home is the address of the process.
func (d Desk) Home() string { return "/processes/" + d.Process.Name }

// Editor is the YAML view of a process's draft, or of a new process when Frame.Process is nil.
type Editor struct {
	Desk
	// Why says why the text cannot be shown as tiles, if those were asked for.
	Why string
}

func (Editor) template() string { return "editor" }

// SourceKinds are the kinds of source, for the quick reference.
func (Editor) SourceKinds() []string { return slices.Sorted(maps.Keys(sources.Kinds())) }

// StepKinds are the kinds of step.
func (Editor) StepKinds() []string { return slices.Sorted(maps.Keys(steps.Kinds())) }

// Starter is the text that a new process begins as in the YAML view. It runs as it stands and reaches nothing outside.
const Starter = `name: my-first-process # a-z, 0-9 and -
title: My first process

schedule:
  period_minutes: 60 # counted from the end of each run; 0 runs once
  continue_on_failure: false # after a failed run, wait for a person

source:
  rows:
    - {id: 4711, customer: Customer 12, amount: 250}
    - {id: 4712, customer: Customer 31, amount: 80}

key: record.id # names each record in History and search

steps:
  - id: charge
    title: Add the late fee
    set:
      total: "{{ record.amount * 1.2 }}"

  - id: note
    title: Note large totals
    if: steps.charge.total > 100
    log: "{{ record.customer }} owes {{ steps.charge.total }}"
`
