package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/baton/baton/processes/connect/sqldb/sqltext"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/steps"
)

// access is a read or write of a thing.
type access struct {
	thing
	use sqltext.Use
	// origin is what makes it, and at the part of the surveyed process that leads there.
	origin, at *place
	// queued says that it is made by a scheduled child, at some time after this run.
	queued bool
	// early says, for a read, which write it comes before. A caller that writes the thing first puts it right.
	early string
}

func (s *survey) touch(a access) {
	switch a.use {
	case sqltext.Reads:
		s.reads = append(s.reads, a)
	case sqltext.Removes: // Clearing up is no reason to have waited, and gives a later read nothing.
	default:
		s.writes = append(s.writes, a)
	}
}

// addChild counts a child's accesses as those of the step that starts it, each once.
func (s *survey) addChild(p *place, child *survey, queued bool) {
	seen := map[access]bool{}
	for _, a := range slices.Concat(child.reads, child.writes) {
		if a.at, a.queued = p, a.queued || queued; !seen[a] {
			seen[a] = true
			s.touch(a)
		}
	}
}

// findBasis works out which earlier places one builds on.
func (s *survey) findBasis(p *place) {
	p.basis = map[*place]bool{}
	add := func(on *place) {
		if on != nil && on.index < p.index && !p.basis[on] {
			p.basis[on] = true
			maps.Copy(p.basis, on.basis)
		}
	}
	for _, m := range p.mentions {
		switch m.Root {
		case "steps":
			add(s.byID[m.Name])
		case "record", "records", "run":
			add(s.source)
		}
	}
	for _, earlier := range s.places[:p.index] {
		if earlier.holdsBack(p) {
			add(earlier)
		}
	}
}

// checkOrder drops the reads of what has been written by then, and marks those that come too early.
func (s *survey) checkOrder() {
	var open []access
	seen, writesOf := map[access]bool{}, s.indexWrites()
	for _, read := range s.reads {
		writes := writesOf(read.thing)
		if slices.ContainsFunc(writes, read.follows) {
			continue
		}
		// A step that writes what it reads is keeping it up to date.
		own := slices.ContainsFunc(writes, func(write access) bool { return write.at == read.at })
		// Making sure once more that a table is there changes nothing.
		if slices.ContainsFunc(writes, func(write access) bool { return write.at.index < read.at.index && !write.queued }) {
			writes = slices.DeleteFunc(writes, func(write access) bool { return write.use == sqltext.Defines })
		}
		late := slices.IndexFunc(writes, func(write access) bool { return s.shouldPrecede(write, read) })
		if read.early == "" && !own && late >= 0 {
			read.early = describe(read, writes[late])
		}
		if key := (access{thing: read.thing, origin: read.origin, early: read.early}); !seen[key] {
			open, seen[key] = append(open, read), true
		}
	}
	s.reads = open
}

// indexWrites returns a way to find the writes of a thing, which spares a family with many tables a look at each pair.
func (s *survey) indexWrites() func(thing) []access {
	tables := map[string][]access{}
	var others []access
	for _, write := range s.writes {
		if write.sort == table {
			tables[write.name] = append(tables[write.name], write)
		} else {
			others = append(others, write)
		}
	}
	return func(t thing) (found []access) {
		lists := [][]access{tables[t.name], others}
		if t.sort == declared {
			lists = [][]access{s.writes}
		}
		for _, list := range lists {
			for _, write := range list {
				if same(t, write.thing) {
					found = append(found, write)
				}
			}
		}
		return found
	}
}

// follows reports whether a write has given a read something to find.
func (a access) follows(write access) bool {
	return !write.queued && write.use != sqltext.Defines && (write.at.index < a.at.index || a.queued && write.at != a.at)
}

// shouldPrecede tells a write that the read was meant to see from one that rightly comes of it.
func (s *survey) shouldPrecede(write, read access) bool {
	reader, writer := read.at, write.at
	switch {
	case read.queued, writer.index <= reader.index && !write.queued:
		return false
	case read.sort == file && write.sort == file: // An export always builds on the source, and still should not feed it.
		return true
	case writer.basis[reader]:
		return false
	default:
		return write.use != sqltext.Updates || !s.marksAsDone(writer, reader)
	}
}

// marksAsDone reports whether an UPDATE looks like a note that what was read has been dealt with.
func (s *survey) marksAsDone(writer, reader *place) bool {
	ofOneRecord := slices.ContainsFunc(writer.mentions, func(m definition.Mention) bool { return m.Root == "record" || m.Root == "item" })
	if reader == s.source || ofOneRecord || reader.step.Effect() == steps.Changes {
		return true
	}
	return slices.ContainsFunc(s.places[:writer.index], func(p *place) bool { return p.basis[reader] })
}

func describe(read, write access) string {
	reader := "it"
	if read.origin.step == nil {
		reader = "the source"
	}
	writer := "step " + write.at.id()
	if read.origin.process != read.at.process {
		writer += " of " + read.at.process.Name
	}
	switch {
	case write.queued:
		return fmt.Sprintf("%s reads %s before %s writes it: %s only schedules that, and run_process would wait for it", reader, read.shown, write.origin.process.Name, writer)
	case write.origin != write.at:
		return fmt.Sprintf("%s reads %s before %s writes it (in %s, step %s)", reader, read.shown, writer, write.origin.process.Name, write.origin.id())
	default:
		return fmt.Sprintf("%s reads %s before %s writes it", reader, read.shown, writer)
	}
}
