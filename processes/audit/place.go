package audit

import (
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// phase is a stretch of a run.
type phase int

const (
	before phase = iota
	fetch
	intake // group_by, key and the Schedule Expression
	eachRecord
	after
	ending // output
)

var phaseOf = map[status.Stage]phase{status.Before: before, status.EachRecord: eachRecord, status.After: after}

// place is a part of a process that works something out: a step, the source, or the fields around them.
type place struct {
	process *definition.Process
	phase   phase
	// index is its turn in the run.
	index int
	// step is nil for any other part.
	step     *definition.Step
	mentions []definition.Mention
	// basis holds the places whose results decide what this one does, or whether it runs.
	basis map[*place]bool
}

// placesOf lists the parts of a process in the order in which they run.
func placesOf(p *definition.Process) (places []*place) {
	add := func(phase phase, step *definition.Step, mentions []definition.Mention) {
		places = append(places, &place{process: p, phase: phase, index: len(places), step: step, mentions: mentions})
	}
	addSteps := func(stage []definition.Step) {
		for i := range stage {
			add(phaseOf[stage[i].Stage], &stage[i], stage[i].Mentions())
		}
	}
	addSteps(p.Before)
	add(fetch, nil, p.Source.Mentions())
	add(intake, nil, definition.MentionsOf("group_by", p.GroupBy.References()))
	add(intake, nil, definition.MentionsOf("key", p.Key.References()))
	add(intake, nil, definition.MentionsOf("schedule.expression", p.Schedule.Expression.References()))
	addSteps(p.Steps)
	addSteps(p.After)
	add(ending, nil, definition.MentionsOf("output", p.Output.References()))
	return places
}

func (p *place) id() string {
	if p.step == nil {
		return ""
	}
	return p.step.ID
}

func (p *place) disabled() bool { return p.step != nil && p.step.Disabled }

// is reports whether the place is a step of some sort.
func is[Sort any](p *place) bool {
	if p.step == nil {
		return false
	}
	_, ok := p.step.Kind.(Sort)
	return ok
}

// holdsBack reports whether a place is a step that decides if a later one runs.
func (p *place) holdsBack(later *place) bool {
	return is[steps.Gate](p) && !p.disabled() && p.index < later.index && (p.phase == later.phase || p.phase == before)
}
