package upcoming

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/timing"
)

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// randomSeries returns a series, and its starts as found one by one.
func randomSeries(dice *rand.Rand, now, until models.Instant) (s *Series, all instants) {
	s = &Series{Duration: pick(dice, 0, time.Second, 10*time.Minute, time.Hour, 30*time.Hour), certain: models.Never}
	within := func() models.Instant { return now.Add(time.Duration(1+dice.IntN(4*48)) * 30 * time.Minute) }
	horizon := until.Add(2 * fullDay)
	switch s.Kind = pick(dice, Schedule, Schedule, Cycle, Job); s.Kind {
	case Job:
		for range pick(dice, 1, 8, 300) {
			all = append(all, within())
		}
		slices.Sort(all)
		s.starts = all
	case Cycle:
		s.Period = pick(dice, 7*time.Minute, 5*time.Hour)
		due := within()
		chain{Series: s, due: due}.project(now)
		for at := due; at < horizon; at = at.Add(s.Period + s.Duration) {
			all = append(all, at)
		}
	default:
		cron := pick(dice, "*/10 * * * *", "*/30 * * * *", "0 */5 * * *", "30 2 * * *", "0 0 * * *", "* 9 * * *")
		rule, err := timing.NewRule(timing.Spec{Cron: cron, Timezone: pick(dice, "UTC", "Europe/Berlin")}, nil)
		if err != nil {
			panic(err)
		}
		var row models.Schedule
		row.StartsAt, row.EndsAt, row.MaxRuns = pick(dice, 0, within()), pick(dice, 0, within()), pick(dice, 0, 0, 3, 200)
		cancelled := slices.Compact(slices.Sorted(slices.Values(instants{within(), within(), within()})))
		for at := now; at < horizon && (row.MaxRuns == 0 || len(all) < row.MaxRuns); {
			if at = schedules.SlotAfter(rule, row.ScheduleSettings, at); at == 0 {
				break
			}
			if !slices.Contains(cancelled, at) {
				all = append(all, at)
			}
		}
		if s.starts = (instants{}); len(all) > 0 {
			row.NextRunAt = all[0]
			s.starts = slotsLeft(row, rule, cancelled, now, until)
		}
	}
	return s, all
}

// plainly lists what a plan should, by looking at every run.
func plainly(p *Plan, starts map[*Series]instants) (lines []string) {
	for _, day := range p.Days {
		on := map[*Series]instants{}
		for s, all := range starts {
			on[s] = slices.DeleteFunc(slices.Clone(all), func(at models.Instant) bool { return at < day.From || at >= day.To })
		}
		for s, runs := range on {
			if n := len(runs); n > MaxListed {
				lines = append(lines, fmt.Sprint(runs[0], " ", s.Process, " ", n, runs[n-1], int64(n-1)*int64(s.length()) > int64(runs[n-1]-runs[0])))
				continue
			}
			for _, at := range slices.Compact(slices.Clone(runs)) {
				meeting := -1
				for other, all := range starts {
					for _, then := range all {
						if len(on[other]) <= MaxListed && then < at+s.length() && at < then+other.length() {
							meeting++
						}
					}
				}
				lines = append(lines, fmt.Sprint(at, " ", s.Process, " ", runs.count(at, at+1), at, meeting > 0))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func TestEveryPagingListsWhatAPlainSearchFinds(t *testing.T) {
	berlin, err := timing.LoadZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(150) {
		dice := rand.New(rand.NewPCG(seed, 1))
		now := models.At(pick(dice, time.Date(2027, 3, 26, 12, 0, 0, 0, time.UTC), time.Date(2027, 10, 29, 9, 0, 0, 0, time.UTC)))
		from := now.Add(time.Duration(dice.IntN(48)-12) * time.Hour)
		q := Query{From: from, To: from.Add(3 * fullDay), Zone: pick(dice, time.UTC, berlin)}
		var all []*Series
		starts := map[*Series]instants{}
		for i := range 1 + dice.IntN(5) {
			s, times := randomSeries(dice, now, q.To)
			s.Process, starts[s], all = fmt.Sprint("p", i), times, append(all, s)
		}
		p := newPlan(all, q)
		var got []string
		total := 0
		for paging := (models.Paging{Limit: pick(dice, 1, 7, 1000)}); ; {
			page, err := p.List(paging)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range page.Items {
				got, total = append(got, fmt.Sprint(e.At, " ", e.Process, " ", e.Count, e.Last(), len(p.Overlaps(e)) > 0)), total+e.Count
			}
			if paging.Cursor = page.Next; page.Next == "" {
				break
			}
		}
		if want := plainly(p, starts); !slices.Equal(got, want) || total != p.Total() {
			t.Fatalf("seed %d: %d of %d runs; got\n%q\nwant\n%q", seed, total, p.Total(), got, want)
		}
	}
}
