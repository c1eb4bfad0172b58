package upcoming

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/timing"
)

// RecentRuns is how many runs a process's median duration is taken from.
const RecentRuns = 20

// gather finds every series that has a run after now, by process. They are right up to the first start beyond until.
func gather(r models.Reader, processes []models.Process, now, until models.Instant) ([]*Series, error) {
	ruled, err := scheduleSeries(r, now, until)
	if err != nil {
		return nil, err
	}
	single, err := jobSeries(r, now)
	if err != nil {
		return nil, err
	}
	chains, err := readChains(r, processes)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(ruled, single)
	for _, c := range chains {
		all = append(all, c.Series)
	}
	slices.SortFunc(all, compareSeries)
	if err := setDurations(r, all); err != nil {
		return nil, err
	}
	for _, c := range chains {
		c.project(now)
	}
	return all, nil
}

func compareSeries(a, b *Series) int {
	return cmp.Or(cmp.Compare(a.Process, b.Process), bytes.Compare(a.ID[:], b.ID[:]))
}

// scheduleSeries goes by the armed slot. A schedule that is off, used up or of a paused process has none.
func scheduleSeries(r models.Reader, now, until models.Instant) (all []*Series, err error) {
	armed, err := r.AllSchedules(models.ScheduleFilter{Armed: true})
	if err != nil {
		return nil, err
	}
	dropped, err := r.CancelledSlots(now)
	if err != nil {
		return nil, err
	}
	cancelled := map[models.ID]instants{}
	for _, job := range dropped {
		cancelled[job.ScheduleID] = append(cancelled[job.ScheduleID], job.RunAt)
	}
	rules, compiled := schedules.NewRules(r), map[models.Rule]*timing.Rule{}
	for _, s := range armed {
		if compiled[s.Rule] == nil {
			// A rule that has gone bad will not fire, and must not hide the others.
			if compiled[s.Rule], err = rules.Compile(s.Rule); fault.CodeOf(err) == fault.Invalid {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		all = append(all, &Series{
			Kind: Schedule, ID: s.ID, Process: s.Process, Description: s.Description, Timezone: s.Timezone, SkipOverlap: s.SkipOverlap,
			starts: slotsLeft(s, compiled[s.Rule], cancelled[s.ID], now, until), certain: models.Never,
		})
	}
	return all, nil
}

func slotsLeft(s models.Schedule, rule *timing.Rule, cancelled instants, now, until models.Instant) starts {
	left := &slots{rule: rule, ScheduleSettings: s.ScheduleSettings}
	left.StartsAt = max(s.NextRunAt, now+1)
	// The rule may have been changed since a slot was cancelled.
	left.cancelled = slices.DeleteFunc(cancelled, func(at models.Instant) bool { return left.soonest(at) != at })
	if s.MaxRuns == 0 {
		return left
	}
	runs := s.MaxRuns - s.Runs
	if s.NextRunAt <= now && now <= s.NextRunAt.Add(time.Duration(s.GraceSeconds)*time.Second) {
		runs-- // for the slot that is starting
	}
	if runs <= 0 {
		return instants{}
	}
	if left.count(left.StartsAt, until) >= runs {
		left.EndsAt = nth(left, left.StartsAt, until, runs)
	}
	return left
}

func jobSeries(r models.Reader, now models.Instant) (all []*Series, err error) {
	jobs, err := r.OneOffJobs(now)
	byProcess := map[string]instants{}
	for _, job := range jobs {
		byProcess[job.Process] = append(byProcess[job.Process], job.RunAt)
	}
	for process, due := range byProcess {
		all = append(all, &Series{Kind: Job, Process: process, starts: due, certain: models.Never})
	}
	return all, err
}

// chain is a cycle with what its projection starts from: its run under way, or else its job's due time.
type chain struct {
	*Series
	due models.Instant
	run *models.Run
}

func readChains(r models.Reader, processes []models.Process) ([]chain, error) {
	jobs, err := r.CycleJobs()
	if err != nil {
		return nil, err
	}
	runs, err := r.CycleRuns()
	if err != nil {
		return nil, err
	}
	byName := make(map[string]*models.Process, len(processes))
	for i := range processes {
		byName[processes[i].Name] = &processes[i]
	}
	chains := map[models.ID]chain{}
	add := func(name string, id models.ID, due models.Instant, run *models.Run) {
		if process := byName[name]; process != nil && !process.Paused {
			chains[id] = chain{&Series{Kind: Cycle, ID: id, Process: name, Period: process.Period}, due, run}
		}
	}
	for _, job := range jobs {
		add(job.Process, job.CycleID, job.RunAt, nil)
	}
	for _, run := range runs {
		add(run.Process, run.CycleID, 0, &run)
	}
	return slices.Collect(maps.Values(chains)), nil
}

// project needs the duration: the period counts from a run's finish.
func (c chain) project(now models.Instant) {
	gap := models.Instant(0).Add(c.Period + c.Duration)
	switch {
	case c.due > now && c.Period == 0:
		c.starts, c.certain = instants{c.due}, c.due
	case c.due > now:
		c.starts, c.certain = beat{c.due, gap}, c.due
	case c.Period == 0 || c.run != nil && c.run.Status == status.RunPaused:
		c.starts = instants{}
	case c.run == nil:
		c.starts = beat{now + gap, gap}
	default:
		finish := max(now, c.run.StartedAt.Add(c.Duration))
		if c.run.Status == status.RunWaiting && c.run.WakeAt != models.Never {
			finish = max(finish, c.run.WakeAt)
		}
		c.starts = beat{finish.Add(c.Period), gap}
	}
}

func setDurations(r models.Reader, byProcess []*Series) error {
	names := make([]string, len(byProcess))
	for i, s := range byProcess {
		names[i] = s.Process
	}
	timings, err := r.Timings(slices.Compact(names), RecentRuns)
	for _, s := range byProcess {
		s.Duration = median(timings[s.Process])
	}
	return err
}

// median leaves out failed runs, which end early, unless there is no other.
func median(runs []models.Timing) time.Duration {
	var took, failed []time.Duration
	for _, run := range runs {
		if run.Status == status.RunSucceeded || run.Status == status.RunPartial {
			took = append(took, run.Took)
		} else {
			failed = append(failed, run.Took)
		}
	}
	if took == nil {
		took = failed
	}
	if took == nil {
		return 0
	}
	slices.Sort(took)
	return max(0, (took[(len(took)-1)/2]+took[len(took)/2])/2).Round(time.Millisecond)
}
