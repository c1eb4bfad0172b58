package views

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/baton/baton/jobs/upcoming"
	"github.com/baton/baton/models"
)

const (
	weekLanes     = 3
	weekSummaries = 3
	// weekTries is how many runs of a day are offered a place, so that a crowd costs no more than a full day.
	weekTries = 2000
	// leastBlock is the room for one line of text, and tallBlock for two.
	tallBlock  = 44 * time.Minute
	leastBlock = 24 * time.Minute
	wholeDay   = 24 * time.Hour
)

// block is a run's place in a day, by what the clocks show. So all days share
// one axis, and the two passes of a repeated hour stand side by side.
type block struct {
	upcoming.Entry
	top, bottom time.Duration
	// Of the lanes that it shares with its neighbours, it has this one.
	lane, lanes int
}

// column is the blocks of one day.
type column struct {
	day   upcoming.Day
	zone  *time.Location
	lanes [weekLanes][]*block
}

func (c *column) reading(at models.Instant) time.Duration {
	_, offset := at.Time().In(c.zone).Zone()
	return min(max(at.Time().Sub(c.day.Date)+time.Duration(offset)*time.Second, 0), wholeDay)
}

// place puts a run in the first lane that has room, and reports whether one had.
func (c *column) place(e upcoming.Entry) bool {
	top := min(c.reading(e.At), wholeDay-leastBlock)
	bottom := max(c.reading(e.At.Add(e.Duration)), top+leastBlock)
	for lane, taken := range c.lanes {
		if !slices.ContainsFunc(taken, func(b *block) bool { return b.top < bottom && top < b.bottom }) {
			c.lanes[lane] = append(taken, &block{Entry: e, top: top, bottom: bottom, lane: lane})
			return true
		}
	}
	return false
}

// blocks returns them from the top down. Those that touch, directly or through others, share the day's width.
func (c *column) blocks() []*block {
	all := slices.Concat(c.lanes[:]...)
	slices.SortStableFunc(all, func(a, b *block) int { return cmp.Compare(a.top, b.top) })
	for rest := all; len(rest) > 0; {
		n, lanes, bottom := 0, 0, rest[0].bottom
		for ; n < len(rest) && rest[n].top < bottom; n++ {
			lanes, bottom = max(lanes, rest[n].lane+1), max(bottom, rest[n].bottom)
		}
		for _, b := range rest[:n] {
			b.lanes = lanes
		}
		rest = rest[n:]
	}
	return all
}

func (u *Upcoming) layWeek() {
	var week [][]*block
	var yesterday []*block
	for _, day := range u.plan.Days {
		c := &column{day: day, zone: u.Zone}
		for _, b := range yesterday {
			if b.At.Add(b.Duration) > day.From {
				c.place(b.Entry)
			}
		}
		u.Days = append(u.Days, u.fill(c))
		yesterday = c.blocks()
		week = append(week, yesterday)
	}
	top, bottom := hoursOf(slices.Concat(week...))
	for hour := top; hour < bottom; hour += time.Hour {
		u.Hours = append(u.Hours, fmt.Sprintf("%02d:00", hour/time.Hour))
	}
	share := func(d time.Duration) string { return percent(float64(d) / float64(bottom-top)) }
	for i, blocks := range week {
		for _, b := range blocks {
			r := u.runOf(b.Entry, u.plan.Overlaps(b.Entry))
			r.X, r.Width = percent(float64(b.lane)/float64(b.lanes)), percent(1/float64(b.lanes))
			r.Y, r.Height, r.Carried = share(b.top-top), share(b.bottom-b.top), b.At < u.plan.Days[i].From
			r.Tall = b.bottom-b.top >= tallBlock
			u.Days[i].Blocks = append(u.Days[i].Blocks, r)
		}
	}
}

// fill places a day's runs, the rarest first. Summaries are lines above the hours.
func (u *Upcoming) fill(c *column) UpcomingDay {
	d, tries := u.dayOf(c.day), 0
	for e := range u.plan.On(c.day) {
		switch {
		case e.Summary && len(d.Lines) < weekSummaries:
			d.Lines = append(d.Lines, u.runOf(e, u.plan.Overlaps(e)))
		case e.Summary || tries >= weekTries:
			d.More += e.Count
		default:
			for run := range e.Each() {
				if tries++; !c.place(run) {
					d.More += run.Count
				}
			}
		}
	}
	return d
}

// hoursOf is the working day, widened to the hours that hold a block.
func hoursOf(blocks []*block) (top, bottom time.Duration) {
	top, bottom = 7*time.Hour, 18*time.Hour
	for _, b := range blocks {
		top, bottom = min(top, b.top.Truncate(time.Hour)), max(bottom, (b.bottom+time.Hour-1).Truncate(time.Hour))
	}
	return top, bottom
}
