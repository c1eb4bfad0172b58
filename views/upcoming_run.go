package views

import (
	"strings"
	"time"

	"github.com/baton/baton/jobs/upcoming"
	"github.com/baton/baton/models"
)

// UpcomingRun is an entry as the page shows it.
type UpcomingRun struct {
	upcoming.Entry
	// Source says what starts it, and Link leads there.
	Title, Source, Link string
	// Time is when it starts, and Until when the last of several does.
	Time, Until string
	// Clash says what it overlaps, if anything.
	Clash string
	// Width is that of its bar. The rest place a block within its day.
	X, Y, Width, Height string
	// Carried marks the part of a block that began on an earlier day.
	Carried bool
	// Tall says that a block has room for two lines.
	Tall bool
}

func (u *Upcoming) runOf(e upcoming.Entry, overlaps []*upcoming.Series) *UpcomingRun {
	r := &UpcomingRun{Entry: e, Title: u.Titles[e.Process], Time: u.clock(e.At), Clash: u.clash(e, overlaps), Link: "/processes/" + e.Process}
	if last := e.Last(); last != e.At {
		r.Until = u.clock(last)
	}
	switch e.Kind {
	case upcoming.Schedule:
		if r.Source, r.Link = e.Description, "/schedules/"+e.ID.String(); e.Timezone != u.Zone.String() {
			r.Source += " (" + e.Timezone + ")"
		}
	case upcoming.Cycle:
		r.Source = period(e.Period)
	case upcoming.Job:
		r.Source, r.Link = "One-off job", r.Link+"/jobs"
	}
	return r
}

// clock names the zone too for a time that the clocks show twice.
func (u *Upcoming) clock(at models.Instant) string {
	local := at.Time().In(u.Zone)
	_, offset := local.Zone()
	for _, other := range []time.Time{local.Add(-3 * time.Hour), local.Add(3 * time.Hour)} {
		_, then := other.Zone()
		if _, twin := local.Add(time.Duration(offset-then) * time.Second).Zone(); then != offset && twin == then {
			return local.Format("15:04 MST")
		}
	}
	return local.Format("15:04")
}

func (u *Upcoming) clash(e upcoming.Entry, overlaps []*upcoming.Series) string {
	switch {
	case len(overlaps) == 0:
		return ""
	case overlaps[0] == e.Series && e.SkipOverlap:
		return "Runs last longer than the gap between them, so some will be skipped"
	}
	names := upcoming.ProcessesOf(overlaps)
	for i, name := range names {
		if names[i] = u.Titles[name]; name == e.Process {
			names[i] = "another of its own runs"
		}
	}
	verb := "Overlaps "
	if e.Estimated() {
		verb = "May overlap "
	}
	if len(overlaps) == upcoming.MaxOverlaps {
		return verb + "at least " + strings.Join(names, ", ")
	}
	return verb + strings.Join(names, " and ")
}

// Class is how it looks.
func (r *UpcomingRun) Class() string {
	class := "coming busy"
	if r.Clash != "" {
		class = "coming warn"
	} else if r.Estimated() {
		class = "coming quiet"
	}
	if r.Estimated() {
		class += " estimate"
	}
	if r.Tall {
		class += " tall"
	}
	return class
}

// Lasts says how long it typically takes.
func (r *UpcomingRun) Lasts() string {
	if r.Duration == 0 {
		return "No duration yet"
	}
	return "About " + strings.TrimSuffix(strings.TrimSuffix(duration(r.Duration), " 0 s"), " 0 min")
}

// Label says all that is known, for a bar that has no room to.
func (r *UpcomingRun) Label() string {
	when := r.Day.Date.Format("Mon 2 Jan") + ", " + r.Time
	if r.Until != "" {
		when += " to " + r.Until
	}
	if r.Count > 1 {
		when += ", " + count(r.Count, "run")
	}
	if r.Estimated() {
		when += ", estimated"
	}
	return strings.TrimSuffix(strings.Join([]string{r.Title, when, r.Source, r.Lasts(), r.Clash}, " · "), " · ")
}
