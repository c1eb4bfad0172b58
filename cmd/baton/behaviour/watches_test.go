package behaviour

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

func (r *tray) watchRequest(path string) triggers.Request {
	request := triggers.Request{Process: process, Type: models.FolderTrigger, Path: path, Settings: triggers.Settings{QuietSeconds: new(1)}}
	if r.via != "" {
		request.Connection = "bank"
	}
	return request
}

// watch watches a path in the folder named in, which it makes.
func (r *tray) watch(path string) models.ID {
	check(os.MkdirAll(filepath.Join(r.dir, "in"), 0o700))
	return must(r.Triggers.Add(r.ctx, admin, r.watchRequest(path))).ID
}

// hurry lets time pass quickly until something is done, bar while a job holds a lease.
func (r *rig) hurry(what string, done func() bool) {
	r.t.Helper()
	r.until(what, func() bool {
		if len(must(r.read().AbandonedJobs(models.Never))) == 0 {
			r.travel(100 * time.Millisecond)
		}
		return done()
	})
}

// awaitEvents returns a watch's events, newest first, once it has a number of them.
func (r *tray) awaitEvents(watch models.ID, n int) []models.Fired {
	r.t.Helper()
	r.hurry(fmt.Sprint(n, " events"), func() bool { return len(r.events(watch)) >= n })
	events := r.events(watch)
	r.same("events", len(events), n)
	return events
}

// awaitRun waits for the run of a watch's nth event.
func (r *tray) awaitRun(watch models.ID, n int, want status.Run) models.Run {
	r.t.Helper()
	return r.await(r.awaitEvents(watch, n)[0].Job, want)
}

// stillHas checks that a watch has no more events after it has had the time for one.
func (r *tray) stillHas(watch models.ID, n int) {
	r.t.Helper()
	for range 3 {
		since := models.At(r.Store.Now()).Add(time.Second)
		r.hurry("a look", func() bool { return r.shown(watch).LookedAt > since })
	}
	r.same("events", len(r.events(watch)), n)
}

func (r *tray) remembered(watch models.ID) int { return len(must(r.read().WatchedFiles(watch))) }

func (r *tray) remove(name string) { check(os.RemoveAll(filepath.Join(r.dir, name))) }

var noteFile = steps(`{id: note, log: "{{ record.name }}"}`)

func TestAWatchStartsOneRunForEachNewFileAcrossWorkersAndRestarts(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.publish(noteFile)
		r.put("in/old.csv", "old")
		watch := r.watch("in")
		if r.Shared() {
			defer work(r.t, r.another())()
		}
		for _, name := range []string{"a.csv.part", "a.TMP", ".a.csv.swp", "~$a.xlsx", "a.csv.lock", "Thumbs.db", "deeper/a.csv", "Müller [1].csv"} {
			r.put("in/"+name, "12345")
		}
		r.same("the record", r.inputs(r.awaitRun(watch, 1, status.RunSucceeded)),
			[]string{`{"path":"in/Müller [1].csv","name":"Müller [1].csv","size":5,"modified_at":"2020-01-01T00:00:00.000Z"}`})
		r.same("files left alone", r.shown(watch).Ignored, 1)

		r.stopWorker()
		for i := range 10 {
			r.put(fmt.Sprintf("in/%d.csv", i), "x")
		}
		r.restart()
		r.awaitEvents(watch, 11)
		r.restart()
		r.stillHas(watch, 11)

		r.put("in/old.csv", "newer")
		r.same("a file that was replaced", r.awaitEvents(watch, 12)[0].Name, "in/old.csv")
		r.remove("in/0.csv")
		r.hurry("the file to be forgotten", func() bool { return r.remembered(watch) == 11 })
		r.put("in/0.csv", "x")
		r.same("a file that came again", r.awaitEvents(watch, 13)[0].Name, "in/0.csv")

		r.switchTrigger(watch, false)
		r.put("in/later.csv", "x")
		r.travel(2 * time.Second)
		r.settle()
		r.same("files seen while it is off", r.remembered(watch), 12)
		r.switchTrigger(watch, true)
		r.awaitEvents(watch, 14)
		must(r.Triggers.Delete(r.ctx, admin, watch))
		r.same("files remembered", r.remembered(watch), 0)
	})
}

func TestWorkersThatSeeAFileAtTheSameMomentStartOneRun(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.publish(noteFile)
		watch := r.watch("in")
		ctx, stop := context.WithCancel(r.ctx)
		var others sync.WaitGroup
		defer others.Wait()
		defer stop()
		for range 3 {
			other := r.another()
			others.Go(func() { other.Triggers.Run(ctx) })
		}
		r.put("in/a.csv", "x")
		r.until("the file to be seen", func() bool { return r.shown(watch).Waiting == 1 })
		// Each worker looks, and then waits for this lock.
		check(r.Store.Write(r.ctx, func(tx *models.Tx) error {
			_, err := tx.LockTrigger(watch)
			r.travel(2 * time.Second)
			r.settle()
			return err
		}))
		r.awaitEvents(watch, 1)
		r.stillHas(watch, 1)
	})
}

func TestAWatchWaitsUntilAFileHasStoppedGrowing(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.reads(moving)
		watch := r.watch("in/*.csv")
		r.put("in/a.csv", "")
		r.stillHas(watch, 0)
		must(r.Triggers.Change(r.ctx, admin, watch, triggers.Settings{QuietSeconds: new(600)}))
		grow := func(n int) {
			r.put("in/a.csv", csvOf(upTo(n)...))
			r.until("the file to be seen", func() bool { return must(r.read().WatchedFiles(watch))[0].Size == int64(len(csvOf(upTo(n)...))) })
			r.travel(500 * time.Second)
			r.stillHas(watch, 0)
		}
		grow(1)
		grow(2)
		r.reads(moving + ", min_age: 1h")
		r.travel(500 * time.Second)
		r.stillHas(watch, 0)
		r.same("files waiting", r.shown(watch).Waiting, 1)
		r.travel(time.Hour)
		r.awaitRun(watch, 1, status.RunSucceeded)
		r.same("calls and files", []any{r.office.ids("send"), r.tree()}, "[[1 2] [done/a.csv]]")
	})
}

func TestACrashBetweenSeeingAFileAndItsJobNeitherLosesNorDoublesIt(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.reads("path: in/*.csv")
		watch := r.watch("in")
		// The first is before the job is written, and the second after it but before the commit.
		for i, point := range []string{"BEFORE INSERT ON jobs", "BEFORE UPDATE ON watched_files"} {
			body := "BEGIN SELECT abs(-9223372036854775808); END"
			if r.Shared() {
				body = "INSERT INTO no_such_table VALUES (1)"
			}
			r.exec("CREATE TRIGGER stall " + point + " FOR EACH ROW " + body)
			r.put(fmt.Sprintf("in/%d.csv", i), csvOf(i+1))
			r.until("the file to be seen", func() bool { return r.shown(watch).Waiting == 1 })
			r.travel(2 * time.Second)
			r.settle()
			r.cutOff()
			r.same("jobs after the crash", len(must(r.read().Jobs(models.JobFilter{}, models.Paging{})).Items), i)
			r.exec("DROP TRIGGER stall")
			r.startWorker()
			r.awaitRun(watch, i+1, status.RunSucceeded)
		}
		r.stillHas(watch, 2)
		r.same("calls", r.office.ids("send"), upTo(2))
	})
}

func TestFilesThatAreThereAlreadyRunOnlyIfAsked(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.publish(noteFile)
		must(r.Control.PauseProcess(r.ctx, admin, process))
		var names []string
		for i := range 300 {
			names = append(names, fmt.Sprintf("in/%03d.csv", i))
			r.put(names[i], "x")
		}
		request := r.watchRequest("in/*.csv")
		request.IncludeExisting = true
		all, none := must(r.Triggers.Add(r.ctx, admin, request)).ID, r.watch("in/")
		var got []string
		for _, event := range slices.Backward(r.awaitEvents(all, 300)) {
			got = append(got, event.Name)
		}
		r.same("the order", got, names)
		r.stillHas(none, 0)
		r.same("files left alone", r.shown(none).Ignored, 300)
		r.refuses(errorOf(r.Triggers.Add(r.ctx, admin, r.watchRequest("./in"))), fault.Conflict, "run each file twice")
	})
}

func TestAFolderThatCannotBeReadIsShownAndLosesNothing(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.publish(noteFile)
		watch := must(r.Triggers.Add(r.ctx, admin, r.watchRequest("in"))).ID
		failing := func(cause string) {
			r.t.Helper()
			r.until("the cause "+cause, func() bool {
				found := must(r.read().FailingTriggers(""))
				return cause == "" && len(found) == 0 || cause != "" && len(found) == 1 && strings.Contains(found[0].Problem, cause)
			})
		}
		failing(`there is no folder "in" in the files folder`)
		r.visitor().page("/").has("A trigger is failing", "There is no folder")
		r.put("drive/old.csv", "x")
		check(os.WriteFile(filepath.Join(r.dir, "drive/new.csv"), nil, 0o600))
		check(os.Symlink("/", filepath.Join(r.dir, "drive/link.csv")))
		r.rename("drive", "in")
		r.same("the one new file", r.awaitEvents(watch, 1)[0].Name, "in/new.csv")
		failing("")

		r.rename("in", "drive")
		failing("there is no folder")
		mountPoint := filepath.Join(r.dir, "empty")
		check(errors.Join(os.Mkdir(mountPoint, 0o700), os.Chtimes(mountPoint, time.Time{}, time.Now().Add(-time.Hour))))
		r.rename("empty", "in")
		failing("not mounted")
		r.remove("in")
		r.rename("drive", "in")
		failing("")
		r.stillHas(watch, 1)
	})
}

func TestAWatchOnAServerThatIsAwaySaysSoAndCatchesUp(t *testing.T) {
	t.Parallel()
	r, server := sftpTray(newRig(t).start())
	r.reads(moving)
	watch := r.watch("in")
	wrong := server.Connection("bank")
	wrong.Password = "not-the-password"
	check(r.Catalog.SaveConnection(r.ctx, admin, wrong))
	r.hurry("the failure", func() bool { return r.shown(watch).Failing() })
	r.says(r.shown(watch).Problem, "refused")
	r.put("in/a.csv", csvOf(1))
	r.travel(time.Hour)
	r.until("another try", func() bool { return r.shown(watch).LookedAt.Sub(r.shown(watch).ProblemAt) >= time.Hour })
	attempts := server.Attempts.Load()
	r.travel(5 * time.Second)
	r.settle()
	r.same("sign-ins soon after many that failed", server.Attempts.Load(), attempts)
	r.refuses(errorOf(r.Triggers.Add(r.ctx, admin, r.watchRequest("other"))), fault.Invalid, "refused")

	check(r.Catalog.SaveConnection(r.ctx, admin, server.Connection("bank")))
	r.awaitRun(watch, 1, status.RunSucceeded)
	r.same("failing, and files", []any{r.shown(watch).Failing(), r.tree()}, "[false [done/a.csv]]")
	r.via = ""
	r.refuses(errorOf(r.Triggers.Add(r.ctx, admin, r.watchRequest("in"))), fault.Invalid, "reads from bank")
}
