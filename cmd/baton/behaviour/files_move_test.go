package behaviour

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// stall makes the store seem away to each change of a file's entry that meets a condition, until release is called.
func (r *tray) stall(condition string) (release func()) {
	body := "WHEN " + condition + " BEGIN SELECT abs(-9223372036854775808); END"
	if r.Shared() {
		body = "IF " + condition + " THEN INSERT INTO no_such_table VALUES (1); END IF"
	}
	r.exec("CREATE TRIGGER stall BEFORE UPDATE ON taken_files FOR EACH ROW " + body)
	return func() { r.exec("DROP TRIGGER stall") }
}

func (r *tray) awaitFile(name string) {
	r.until(name, func() bool { _, err := os.Stat(filepath.Join(r.dir, name)); return err == nil })
}

func (r *tray) rename(from, to string) {
	check(os.Rename(filepath.Join(r.dir, from), filepath.Join(r.dir, to)))
}

// sealed returns a run that has sealed its records and is paused before it moves a file.
func (r *tray) sealed() (models.Job, models.Run) {
	r.reads(moving, "expect: {max: 0}")
	job := r.schedule()
	run := r.await(job, status.RunPaused)
	r.reads(moving)
	return job, run
}

func TestACrashAroundTheMoveNeitherLosesNorDoublesAFile(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.reads(moving)
		for i, point := range []struct {
			name, stalled string
			// reached waits for the point, and leaves the files as a kill there would.
			reached func(run models.ID, in, done string)
		}{
			{"taken but not sealed", "NEW.digest IS NOT NULL", func(run models.ID, _, _ string) {
				r.until("the file to be taken", func() bool { return len(must(r.read().TakenFiles(run))) > 0 })
			}},
			{"sealed", "LENGTH(NEW.target) > 0", func(run models.ID, _, _ string) {
				r.until("the seal", func() bool { return must(r.read().Run(run)).Phase == models.Settling })
			}},
			{"about to move", "NEW.fate = 'moved'", func(_ models.ID, in, done string) {
				r.awaitFile(done)
				r.settle()
				r.rename(done, in)
			}},
			{"moved but not on record", "NEW.fate = 'moved'", func(_ models.ID, _, done string) { r.awaitFile(done) }},
		} {
			in, done := fmt.Sprintf("in/%d.csv", i), fmt.Sprintf("done/%d.csv", i)
			r.put(in, csvOf(i+1))
			release := r.stall(point.stalled)
			job := r.schedule()
			point.reached(r.await(job, status.RunRunning).ID, in, done)
			r.crash()
			release()
			r.await(job, status.RunSucceeded)
			r.same(point.name+": records of the next run", r.run(status.RunSucceeded).Total, 0)
			r.same(point.name+": calls", r.office.ids("send"), upTo(i+1))
			r.same(point.name+": files", []any{len(r.tree()), r.content(done)}, []any{i + 1, csvOf(i + 1)})
		}
	})
}

func TestAFileThatArrivesUnderTheSameNameDuringACrashIsNewEvenIfItIsAlike(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.reads(moving)
		r.put("in/a.csv", csvOf(1))
		release := r.stall("NEW.fate = 'moved'")
		job := r.schedule()
		r.awaitFile("done/a.csv")
		r.settle()
		r.put("in/a.csv", csvOf(1))
		r.crash()
		release()
		r.await(job, status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv in/a.csv] [1]]")
		r.run(status.RunSucceeded)
		r.same("files and calls", []any{len(r.tree()), r.office.ids("send")}, "[2 [1 1]]")
	})
}

func TestARunThatIsStoppedBeforeTheMoveKeepsItsFiles(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/a.csv", csvOf(1))
		_, first := r.sealed()
		r.says(r.logText(r.run(status.RunSucceeded)), "another run has taken it")
		must(r.Control.StopRun(r.ctx, admin, first.ID))
		r.says(r.logText(r.run(status.RunSucceeded)), "Moved in/a.csv to done/a.csv for run "+first.ID.String())
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv] []]")
		r.await(r.requeue(first), status.RunSucceeded)

		r.put("in/b.csv", csvOf(2))
		_, second := r.sealed()
		must(r.Control.StopRun(r.ctx, admin, second.ID))
		r.await(r.requeue(second), status.RunSucceeded)
		r.run(status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv done/b.csv] [1 2]]")
	})
}

func TestAFileThatIsReplacedAfterItWasReadIsNeverMovedUnread(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/a.csv", csvOf(1))
		job, run := r.sealed()
		r.put("in/a.csv", csvOf(2))
		must(r.Control.UnpauseRun(r.ctx, admin, run.ID))
		r.says(r.logText(r.await(job, status.RunSucceeded)), "Did not move in/a.csv")
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[in/a.csv] [1]]")
		r.says(r.await(r.requeue(run), status.RunFailed).Error, "cannot be read again")

		_, stopped := r.sealed()
		must(r.Control.StopRun(r.ctx, admin, stopped.ID))
		r.put("in/a.csv", csvOf(3))
		r.run(status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv] [1 3]]")
	})
}

func TestAFileThatTakesTheNameJustBeforeTheMoveIsPutBack(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.reads(moving)
		r.put("in/a.csv", csvOf(1))
		release := r.stall("LENGTH(NEW.target) > 0")
		job := r.schedule()
		id := r.await(job, status.RunRunning).ID
		r.until("the seal", func() bool { return must(r.read().Run(id)).Phase == models.Settling })
		r.settle()
		r.put("in/a.csv", csvOf(2, 3))
		release()
		r.await(job, status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[in/a.csv] [1]]")
	})
}

func TestAFileThatGrowsAfterItWasReadIsNotHalfTaken(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/a.csv", csvOf(1))
		r.put("in/b.csv", csvOf(2))
		job, run := r.sealed()
		r.put("in/b.csv", csvOf(2, 3))
		must(r.Control.UnpauseRun(r.ctx, admin, run.ID))
		r.says(r.await(job, status.RunFailed).Error, "grew", "min_age")
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[in/a.csv in/b.csv] []]")
		r.await(r.requeue(run), status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv done/b.csv] [1 2 3]]")
	})
}

func TestAFileThatCannotBeMovedIsHandledOnceAndFailsTheNextRun(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/a.csv", csvOf(1))
		job, run := r.sealed()
		check(os.Remove(filepath.Join(r.dir, "done")))
		r.put("done", "in the way")
		must(r.Control.UnpauseRun(r.ctx, admin, run.ID))
		r.says(r.logText(r.await(job, status.RunSucceeded)), "Could not move")
		failed := r.run(status.RunFailed)
		check(os.Remove(filepath.Join(r.dir, "done")))
		r.await(r.requeue(failed), status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv] [1]]")
	})
}

func TestRunsThatRaceTakeEachFileOnceAndOverwriteNone(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		if r.Shared() {
			options := r.options
			options.FilesDir = r.dir
			other := must(app.Open(r.ctx, options))
			defer other.Close()
			defer work(r.t, other)()
		}
		const count = 12
		for id := 1; id <= count; id++ {
			r.put(fmt.Sprintf("in/%d/a.csv", id), csvOf(id))
		}
		r.reads("path: in/*/a.csv, move_to: done")
		var jobs []models.Job
		for range 6 {
			jobs = append(jobs, r.schedule())
		}
		for _, job := range jobs {
			r.await(job, status.RunSucceeded)
		}
		r.same("calls", r.office.ids("send"), upTo(count))
		var contents []string
		for _, name := range r.tree() {
			r.says(name, "done/a")
			contents = append(contents, r.content(name))
		}
		r.same("different files", len(slices.Compact(slices.Sorted(slices.Values(contents)))), count)
	})
}
