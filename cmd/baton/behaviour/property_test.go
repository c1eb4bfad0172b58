package behaviour

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

// dice are seeded random choices that several goroutines share.
type dice struct {
	mu sync.Mutex
	*rand.Rand
}

func (d *dice) roll(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.IntN(n)
}

func pick[T any](d *dice, choices ...T) (choice T) {
	if len(choices) == 0 {
		return choice
	}
	return choices[d.roll(len(choices))]
}

// Random commands, outcomes and crashes never leave a live cycle without
// exactly one unfinished job or run, a stopped one with any, or a run with nothing to wake it.
func TestCyclesNeitherDieNorFork(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inBothModes(t, func(r *rig) {
				d := &dice{Rand: rand.New(rand.NewPCG(seed, 1))}
				outside := &dice{Rand: rand.New(rand.NewPCG(seed, 2))}
				r.office.route("list", func(call) answer {
					return pick(outside, ok(list(4)), ok(list(4)), ok(list(1)), ok("[]"), refused(400), refused(500))
				})
				r.office.route("send", func(call) answer {
					time.Sleep(time.Duration(outside.roll(3)) * time.Millisecond)
					return pick(outside, ok("{}"), ok("{}"), ok("{}"), refused(422))
				})
				r.publishAtRandom(d)
				for range 200 {
					if err := r.actAtRandom(d); err != nil && fault.CodeOf(err) != fault.Conflict && fault.CodeOf(err) != fault.NotFound {
						r.t.Fatal(err)
					}
					time.Sleep(time.Duration(d.roll(6)) * time.Millisecond)
					r.holdsGuarantees()
				}
				r.same("enough happened", len(r.runs()) > 15, true)
			})
		})
	}
}

func (r *rig) publishAtRandom(d *dice) {
	r.publish(fmt.Sprintf(`schedule: {period_minutes: %d, continue_on_failure: %v, expression: 'record.id == 3 ? "%s" : nil'}`,
		pick(d, 0, 10, 10, 10, 90), pick(d, true, true, false), pick(d, "0s", "5m")), fetched, steps(post("send"), post("mark")))
}

func (r *rig) actAtRandom(d *dice) error {
	recent := r.runs()
	run := pick(d, recent[:min(len(recent), 4)]...).ID
	switch n := d.roll(100); {
	case n < 25:
		at := r.Store.Now().Add(pick(d, 0, 0, 20*time.Minute))
		return errorOf(r.request(control.JobRequest{RunAt: at, Cycle: pick(d, "", "", control.Move, control.Move, control.Parallel, control.None)}))
	case n < 48:
		r.travel(pick(d, 6*time.Minute, 11*time.Minute, 2*time.Hour))
	case n < 56:
		return errorOf(r.Control.Requeue(r.ctx, admin, run))
	case n < 60:
		return errorOf(r.Control.Resume(r.ctx, admin, run, control.Selection{}))
	case n < 66:
		open := must(r.read().Jobs(models.JobFilter{Statuses: []status.Job{status.JobScheduled}}, models.Paging{})).Items
		return errorOf(r.Control.CancelJob(r.ctx, admin, pick(d, open...).ID))
	case n < 80:
		c := r.Control
		return errorOf(pick(d, c.PauseProcess, c.PauseProcess, c.StopProcess, c.UnpauseProcess, c.UnpauseProcess, c.UnpauseProcess, c.UnpauseProcess, c.UnpauseProcess)(r.ctx, admin, process))
	case n < 90:
		return errorOf(pick(d, r.Control.PauseRun, r.Control.UnpauseRun, r.Control.UnpauseRun, r.Control.StopRun)(r.ctx, admin, run))
	case n < 95:
		r.publishAtRandom(d)
	case n < 98:
		r.crash()
	default:
		r.restart()
	}
	return nil
}

// holdsGuarantees asks in single statements, each of which sees one moment of the store.
func (r *rig) holdsGuarantees() {
	r.t.Helper()
	for broken, query := range map[string]string{
		"cycles that died or forked": `SELECT COUNT(*) FROM cycles c WHERE (c.status <> 'stopped') <>
			(SELECT COUNT(*) FROM jobs WHERE cycle_id = c.id AND kind = 'run_process' AND status = 'scheduled') +
			(SELECT COUNT(*) FROM runs WHERE cycle_id = c.id AND finished_at = 0)`,
		"cycles stopped with no reason": `SELECT COUNT(*) FROM cycles WHERE status = 'stopped' AND reason = ''`,
		"live cycles out of step with their process": `SELECT COUNT(*) FROM cycles c JOIN processes p ON p.name = c.process
			WHERE c.status <> 'stopped' AND (c.status = 'paused') <> p.paused`,
		"jobs held with no pause": `SELECT COUNT(*) FROM jobs j JOIN processes p ON p.name = j.process WHERE j.held AND NOT p.paused`,
		"runs without exactly the job they need": `SELECT COUNT(*) FROM runs r WHERE 
			(r.status = 'running' OR r.status = 'waiting' AND (r.wake_at > 0 OR r.deadline > 0)) <>
			(SELECT COUNT(*) FROM jobs WHERE run_id = r.id AND status IN ('scheduled', 'running'))`,
		"records that nothing will wake": `SELECT COUNT(*) FROM records c JOIN runs r ON r.id = c.run_id
			WHERE r.finished_at = 0 AND c.status = 'delayed' AND c.wake_at >= 4611686018427387904
			AND NOT EXISTS (SELECT 1 FROM approvals a WHERE a.run_id = r.id AND a.idx = c.idx AND a.status = 'open')
			AND NOT EXISTS (SELECT 1 FROM jobs j LEFT JOIN runs child ON child.id = j.run_id WHERE j.parent_run_id = r.id AND j.parent_index = c.idx
				AND (j.status = 'scheduled' OR child.finished_at = 0))
			AND NOT EXISTS (SELECT 1 FROM processes p WHERE p.name = r.process AND p.paused AND c.note LIKE 'Held%')`,
		"waiting runs that will wake too late": `SELECT COUNT(*) FROM records c JOIN runs r ON r.id = c.run_id
			WHERE r.status = 'waiting' AND (c.status IN ('waiting', 'running') AND c.idx >= 0
				OR c.status = 'delayed' AND c.wake_at < 4611686018427387904 AND (r.wake_at = 0 OR c.wake_at < r.wake_at))`,
		"days over their spend limit":    `SELECT COUNT(*) FROM spend s, spend_settings w WHERE s.process = '' AND s.amount > w.daily_limit`,
		"costs that spend does not have": `SELECT (SELECT COALESCE(SUM(cost), 0) FROM runs) <> (SELECT COALESCE(SUM(amount), 0) FROM spend WHERE process = '')`,
		"runs whose counters are wrong": `SELECT COUNT(*) FROM runs r WHERE r.total > 0 AND (
			r.completed <> (SELECT COUNT(*) FROM records WHERE run_id = r.id AND idx >= 0 AND status = 'completed') OR
			r.failed <> (SELECT COUNT(*) FROM records WHERE run_id = r.id AND idx >= 0 AND status = 'failed'))`,
	} {
		var count int
		check(r.DB.Read(r.ctx).Raw(query).Scan(&count).Error)
		r.same(broken, count, 0)
	}
}
