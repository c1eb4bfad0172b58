package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

// checkNames looks at what a place's expressions name. It reports each name once, at its worst.
func (s *survey) checkNames(p *place) {
	told := map[expression.Reference]bool{}
	for _, optional := range []bool{false, true} {
		for _, m := range p.mentions {
			name := expression.Reference{Root: m.Root, Name: m.Name}
			if m.Optional != optional || told[name] {
				continue
			}
			if severity, problem := s.judge(p, m); problem != "" {
				told[name] = true
				s.note(p, severity, "%s reads %s", fieldName(p, m), problem)
			}
		}
	}
}

func fieldName(p *place, m definition.Mention) string {
	if p.phase == fetch {
		return `the source's "` + m.Field + `"`
	}
	return `"` + m.Field + `"`
}

// judge finishes the sentence "The field reads …", if something is wrong.
func (s *survey) judge(p *place, m definition.Mention) (severity, problem string) {
	if severity = Error; m.Optional {
		severity = Warning
	}
	name := expression.Excerpt(m.Name, 64)
	switch {
	case m.Name == "":
		return Error, lacksRoot(p, m)
	case m.Root == "vars":
		names := slices.Collect(maps.Keys(s.process.Variables))
		if _, exact := s.process.Variables[m.Name]; exact || slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, m.Name) }) {
			return "", ""
		}
		return severity, "vars." + name + ", but there is no such variable" + expression.Suggest(m.Name, names)
	case m.Root == "records":
		// Only the shape of the path says that these are a record's steps.
		severity = Warning
	}
	if why := s.neverGives(p, m); why != "" {
		return severity, "steps." + name + ", but " + why
	}
	if why := s.mayNotGive(p, m); why != "" {
		return Warning, "steps." + name + ", but " + why + "; allow for that with ?. or ??"
	}
	return "", ""
}

// lacksRoot knows the names that only some places have.
func lacksRoot(p *place, m definition.Mention) string {
	switch m.Root {
	case "item":
		if p.step == nil || p.step.ForEach.IsZero() {
			return `item, which only a step with "for_each" has`
		}
		if m.Field == "for_each" {
			return "item, but it is what gives the items"
		}
	case "records":
		if p.phase < after {
			return `records, which only "after" and "output" have`
		}
	case "record":
		if p.phase < intake {
			return "record, but nothing has been fetched by then"
		}
		if p.phase == after && !m.PerRecord {
			return `record, but a step under "after" runs once for all of them; read records`
		}
	case "status", "error":
		if !m.PerRecord {
			return m.Root + ", which only the columns of an export have"
		}
	}
	return ""
}

// neverGives says why a step has no output for a place, in any run.
func (s *survey) neverGives(p *place, m definition.Mention) string {
	giver, ofRecord := s.byID[m.Name], m.PerRecord || m.Root == "records"
	switch {
	case giver == nil:
		return "there is no such step" + expression.Suggest(m.Name, slices.Collect(maps.Keys(s.byID)))
	case giver.disabled():
		return "that step is disabled"
	case giver == p && m.Field != "warn_if":
		return "that is this step, which has no output yet"
	case giver.index > p.index:
		return "that step runs later"
	case ofRecord && giver.phase == after, m.Root == "records" && giver.phase == before:
		return "that step is not one of a record's"
	case !ofRecord && giver.phase == eachRecord && p.phase == after:
		return `that step runs for each record; under "after", its outputs are in records, as in map(records, .steps.ID)`
	case giver.step.OnError == definition.Continue: // it has steps.ID.error, at least
		return ""
	case !giver.step.ForEach.IsZero(): // it has a list
		return ""
	case is[steps.Silent](giver):
		return "a " + giver.step.KindName + " step has no output"
	case is[*steps.RunProcess](giver):
		if child := s.family.process(giver.step.Child()).found; child != nil && child.Output.IsZero() {
			return "that step runs " + child.Name + `, which has no "output"`
		}
	}
	return ""
}

// mayNotGive says why a step has no output for a place in some runs, unless the place allows for that.
func (s *survey) mayNotGive(p *place, m definition.Mention) string {
	giver := s.byID[m.Name]
	if m.Optional || m.Guarded || m.PerRecord || m.Root == "records" || giver == p {
		return ""
	}
	conditions := s.conditions(p, m)
	for _, condition := range conditions {
		asks := func(r expression.Reference) bool { return r.Root == "steps" && r.Name == m.Name }
		if slices.ContainsFunc(condition.References(), asks) {
			return "" // it is reported there, if at all
		}
	}
	// An `if` that reads item skips items, and the step still gives a list.
	if own := giver.step.If; !own.IsZero() && !own.Reads("item") && !implies(conditions, own) {
		return `that step is skipped when its "if" is false`
	}
	runsIdle := p.step != nil && p.step.Always || p.phase == ending && s.process.Source.Kind != nil
	if runsIdle && giver.phase == after && !giver.step.Always {
		return "that step is skipped when no record was handled"
	}
	return ""
}

// conditions lists what has held by the time a field is worked out: the step's `if`, and the filters before it.
func (s *survey) conditions(p *place, m definition.Mention) (held []expression.Expr) {
	if p.step != nil && m.Field != "if" && (m.Field != "for_each" || !p.step.If.Reads("item")) {
		held = append(held, p.step.If)
	}
	for _, earlier := range s.places[:p.index] {
		if is[*steps.Filter](earlier) && earlier.holdsBack(p) && earlier.step.If.IsZero() {
			held = append(held, earlier.step.Kind.(*steps.Filter).Condition)
		}
	}
	return held
}

func implies(held []expression.Expr, condition expression.Expr) bool {
	var known []string
	for _, h := range held {
		known = append(known, h.Terms()...)
	}
	return !slices.ContainsFunc(condition.Terms(), func(term string) bool { return !slices.Contains(known, term) })
}
