package behaviour

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/services"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// tray is a rig with a folder that files arrive in.
type tray struct {
	*rig
	dir string
	// via is the file source's connection field, if the folder is on a server.
	via string
}

func localTray(r *rig) *tray { return &tray{rig: r, dir: r.Env.FilesDir} }

func sftpTray(r *rig) (*tray, *services.SFTP) {
	server := startSFTP(r.t)
	check(r.Catalog.SaveConnection(r.ctx, admin, server.Connection("bank")))
	return &tray{r, server.Dir, "connection: bank, "}, server
}

// inEveryTray runs a test on the files folder with each kind of store, and on an SFTP server.
func inEveryTray(t *testing.T, test func(r *tray)) {
	inBothModes(t, func(r *rig) { test(localTray(r)) })
	t.Run("sftp", func(t *testing.T) {
		t.Parallel()
		r, _ := sftpTray(newRig(t).start())
		test(r)
	})
}

const moving = "path: in/*.csv, move_to: done"

// reads publishes a process that posts the id of each row in its files.
func (r *tray) reads(fields string, lines ...string) {
	r.publish(append(lines, "source: {file: {"+r.via+fields+"}}", steps(`{id: send, http: {method: POST, url: OFFICE/send, json: {id: "{{ int(record.id) }}"}}}`))...)
}

func csvOf(ids ...int) string {
	text := "id,note\n"
	for _, id := range ids {
		text += fmt.Sprintf("%d,x\n", id)
	}
	return text
}

// put writes a file. All have one time, long past, so only their content tells them apart.
func (r *tray) put(name, content string) {
	name = filepath.Join(r.dir, name)
	check(os.MkdirAll(filepath.Dir(name), 0o700))
	check(os.WriteFile(name, []byte(content), 0o600))
	check(os.Chtimes(name, time.Time{}, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
}

func (r *tray) content(name string) string {
	return string(must(os.ReadFile(filepath.Join(r.dir, name))))
}

func (r *tray) tree() (names []string) {
	check(fs.WalkDir(os.DirFS(r.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func (r *rig) logText(run models.Run) string {
	var lines []string
	for _, entry := range must(r.read().Log(models.LogFilter{RunID: run.ID, OldestFirst: true}, models.Paging{})).Items {
		lines = append(lines, entry.Message)
	}
	return strings.Join(lines, "\n")
}

func (r *tray) inputs(run models.Run) (inputs []string) {
	for _, record := range r.records(run) {
		inputs = append(inputs, string(record.Input))
	}
	return inputs
}

func TestFilesAreReadInNameOrderAndMovedBeforeAnyStep(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/c.JSON", `[{"id": 4}]`)
		r.put("in/b.jsonl", "\ufeff{\"id\": 2}\r\n\r\n{\"id\": 3}")
		r.put("in/a.CSV", csvOf(1))
		r.put("in/~$a.xlsx", "lock")
		release := r.office.hold("send", 1)
		r.reads("path: in/*, move_to: done/2027")
		job := r.schedule()
		r.awaitCalls("send", 1)
		r.same("files", r.tree(), "[done/2027/a.CSV done/2027/b.jsonl done/2027/c.JSON in/~$a.xlsx]")
		release()
		run := r.await(job, status.RunSucceeded)
		r.same("records", r.inputs(run), `[{"id":"1","note":"x"} {"id":2} {"id":3} {"id":4}]`)
		r.says(r.logText(run), "Read in/b.jsonl", "2 records", "Moved in/a.CSV to done/2027/a.CSV")
		idle := r.run(status.RunSucceeded)
		r.same("records of the next run", idle.Total, 0)
		r.says(r.logText(idle), "No file matches in/*")
	})
}

func TestAFailedFetchMovesNothingAndLetsGoOfItsFiles(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/a.json", `[{"id": 1}]`)
		r.put("in/b.json", `[{"id": 2}`)
		r.reads("path: in/*.json, move_to: done")
		failed := r.run(status.RunFailed)
		r.says(failed.Error, "in/b.json")
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[in/a.json in/b.json] []]")
		r.put("in/b.json", `[{"id": 2}]`)
		r.await(r.requeue(failed), status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.json done/b.json] [1 2]]")
	})
}

func TestAFetchThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	r := localTray(newRig(t).start())
	r.put("in/a.csv", csvOf(1))
	r.put("odd/a.txt", csvOf(1))
	r.put("odd/a.xls", "old")
	r.put("odd/a.jsonl", "{\"id\": 1}\n{\"id\": ")
	for fields, want := range map[string]string{
		"path: in/b.csv":                     "there is no file in/b.csv in the files folder",
		"path: in":                           "is a folder",
		"path: ../baton.db":                  "outside",
		"path: odd/a.txt":                    `set "format"`,
		"path: odd/a.xls":                    "save it as xlsx",
		"path: odd/a.jsonl":                  "odd/a.jsonl: record 2",
		"path: in/*.csv, move_to: ./in":      "handled again",
		"path: '*/*.csv', move_to: done":     "handled again",
		"path: in/*.csv, move_to: odd/a.txt": "move_to: making the folder",
		"path: in/*.csv, move_to: ../done":   "outside",
		"format: csv":                        "no file was uploaded",
	} {
		r.reads(fields)
		r.says(r.run(status.RunFailed).Error, want)
	}
	r.same("calls", r.office.ids("send"), "[]")
	r.reads("path: odd/a.txt, format: CSV")
	r.same("records", r.run(status.RunSucceeded).Total, 1)
}

func TestAYoungFileIsLeftForALaterRun(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.put("in/a.csv", csvOf(1))
		r.put("in/b.csv", csvOf(2))
		check(os.Chtimes(filepath.Join(r.dir, "in/b.csv"), time.Time{}, time.Now().Add(-time.Minute)))
		r.reads(moving + ", min_age: 5m")
		r.says(r.logText(r.run(status.RunSucceeded)), "Left in/b.csv for a later run")
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv in/b.csv] [1]]")
	})
}

func TestAFileThatIsStillBeingWrittenIsLeftWithoutMinAge(t *testing.T) {
	t.Parallel()
	r := localTray(newRig(t).start())
	r.Env.Sleep = func(context.Context, time.Duration) error {
		r.put("in/a.csv", csvOf(1, 2))
		return nil
	}
	r.put("in/a.csv", csvOf(1))
	check(os.Chtimes(filepath.Join(r.dir, "in/a.csv"), time.Time{}, time.Now().Add(time.Hour)))
	r.reads(moving)
	r.says(r.logText(r.run(status.RunSucceeded)), "still being written")
	r.run(status.RunSucceeded)
	r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv] [1 2]]")
}

func TestRequeueRereadsEachFileWhereItWent(t *testing.T) {
	inEveryTray(t, func(r *tray) {
		r.reads(moving)
		r.put("in/a.csv", csvOf(1))
		first := r.run(status.RunSucceeded)
		r.put("in/a.csv", csvOf(2))
		second := r.run(status.RunSucceeded)
		r.same("the first file", r.content("done/a.csv"), csvOf(1))
		r.same("the second file", r.content(r.tree()[0]), csvOf(2))

		r.put("in/a.csv", csvOf(3))
		again := r.await(r.requeue(second), status.RunSucceeded)
		r.await(r.requeue(again), status.RunSucceeded)
		r.same("calls", r.office.ids("send"), "[1 2 2 2]")

		check(os.Remove(filepath.Join(r.dir, "done/a.csv")))
		failed := r.await(r.requeue(first), status.RunFailed)
		r.says(failed.Error, "done/a.csv", "no longer there")
		r.put("done/a.csv", csvOf(9))
		r.await(r.requeue(failed), status.RunSucceeded)
		r.same("calls", r.office.ids("send"), "[1 2 2 2 9]")
		r.same("the waiting file", r.content("in/a.csv"), csvOf(3))
	})
}

func TestATestRunReadsFilesAndLeavesThem(t *testing.T) {
	t.Parallel()
	r := localTray(newRig(t).start())
	r.put("in/a.csv", csvOf(1))
	r.reads(moving)
	job := models.Job{ID: models.NewID(), Kind: status.RunProcess, Process: process, Status: status.JobScheduled, RunAt: 1, Origin: status.FromTest}
	check(r.Store.Write(r.ctx, func(tx *models.Tx) error { return tx.AddJob(job) }))
	r.same("records and files", []any{r.await(job, status.RunSucceeded).Total, r.tree()}, "[1 [in/a.csv]]")
}
