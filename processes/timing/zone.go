package timing

import (
	_ "embed" // for the names of the zones
	"fmt"
	"iter"
	"path"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Zone names must work on a host without a zone database.

	"github.com/agnivade/levenshtein"

	"github.com/baton/baton/models/fault"
)

// zoneNames are those of the IANA time zone database (public domain) as Go embeds it, which it cannot list.
// A host may know more, such as localtime, but they would not mean the same on every worker.
//
//go:embed zones.txt
var zoneNames string

// zones loads each zone once, by its name in lower case: thousands of rules share a few.
var zones = sync.OnceValue(func() map[string]func() (*time.Location, error) {
	loaders := map[string]func() (*time.Location, error){}
	for name := range strings.FieldsSeq(zoneNames) {
		loaders[strings.ToLower(name)] = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(name) })
	}
	return loaders
})

// LoadZone returns an IANA time zone, named in any letter case. An empty name is UTC.
func LoadZone(name string) (*time.Location, error) {
	key := strings.ToLower(strings.Join(strings.Fields(name), "_"))
	if key == "" {
		return time.UTC, nil
	}
	if load, ok := zones()[key]; ok {
		return load()
	}
	advice := "name one such as Europe/Berlin or America/New_York"
	if nearest := nearestZone(key); nearest != "" {
		advice = fmt.Sprintf("did you mean %q?", nearest)
	}
	return nil, fault.Errorf(fault.Invalid, "%.60q is not a time zone; %s", name, advice)
}

// nearestZone goes by the place, then by the whole name. It offers no abbreviation or
// offset: PST is one letter from EST, and Etc/GMT+2 is two hours behind GMT.
func nearestZone(key string) (nearest string) {
	if len(key) > 60 {
		return ""
	}
	place := path.Base(key)
	limit, closest := len(place)/3, 0
	for name := range strings.FieldsSeq(zoneNames) {
		known := strings.ToLower(name)
		if !strings.Contains(known, "/") || strings.HasPrefix(known, "etc/") {
			continue
		}
		whole := levenshtein.ComputeDistance(key, known)
		distance := min(whole, levenshtein.ComputeDistance(place, path.Base(known)))
		if distance < limit || distance == limit && (nearest == "" || whole < closest) {
			nearest, limit, closest = name, distance, whole
		}
	}
	return nearest
}

// longestChange is more than any zone has ever moved its clocks by.
const longestChange = 2 * secondsPerDay

// stretch is the clock readings from one up to another, with no clock change among them.
type stretch struct {
	from, to wall
	offset   int64
	// jump is set for the readings that the clocks skip, with the one they land on. All of them come at that moment.
	jump bool
}

func (s stretch) instant(reading wall) int64 {
	if s.jump {
		reading = s.to - 1
	}
	return int64(reading) - s.offset
}

// stretches gives in order what a zone's clocks show from one Unix time up to another.
// With once, it leaves out the readings that they have shown before.
func stretches(zone *time.Location, from, to int64, once bool) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		// Start early, to know whether the clocks have just changed.
		start := from - longestChange
		offset, end := offsetAt(zone, start)
		reached := wall(start + offset)
		for {
			s := stretch{from: wall(max(start, from) + offset), to: wall(min(end, to) + offset), offset: offset}
			if start >= from && s.from > reached {
				if s.from++; !yield(stretch{reached, s.from, offset, true}) {
					return
				}
			}
			if once {
				s.from = max(s.from, reached)
			}
			if s.from < s.to && !yield(s) || end >= to {
				return
			}
			start, reached = end, max(reached, wall(end+offset))
			offset, end = offsetAt(zone, start)
		}
	}
}

// offsetAt returns a zone's offset at a Unix time, and a later time up to which it holds.
func offsetAt(zone *time.Location, at int64) (offset, end int64) {
	t := time.Unix(at, 0).In(zone)
	_, seconds := t.Zone()
	_, next := t.ZoneBounds()
	switch end = next.Unix(); {
	case next.IsZero():
		end = endOfTime
	case end <= at:
		// Past a zone's table of changes, Go ends every year after 365 days, so a leap year's last day is beyond its own bounds.
		end += secondsPerDay
	}
	return int64(seconds), end
}
