package behaviour

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

func (r *rig) upload(name, content string) models.ID {
	return must(r.Control.Upload(r.ctx, admin, name, strings.NewReader(content))).ID
}

func (r *rig) uploadRows() (counts [2]int) {
	check(r.DB.Read(r.ctx).Raw("SELECT (SELECT COUNT(*) FROM uploads), (SELECT COUNT(*) FROM upload_chunks)").Row().Scan(&counts[0], &counts[1]))
	return counts
}

func TestAnUploadStandsInForThePathInOneRunAndItsRequeues(t *testing.T) {
	inBothModes(t, func(base *rig) {
		r := localTray(base)
		r.put("in/a.csv", csvOf(9))
		r.reads(moving, every(60))
		// The gap makes it exactly three chunks.
		head, tail := `[{"id": 1},`, `{"id": 2}]`
		content := head + strings.Repeat(" ", 3*models.UploadChunk-len(head+tail)) + tail
		run := r.await(must(r.request(control.JobRequest{Upload: r.upload(`C:\Users\clerk\Prices.JSON`, content)})), status.RunSucceeded)
		r.says(r.logText(run), "Read the upload Prices.JSON: 2 records")
		r.await(r.requeue(r.await(r.requeue(run), status.RunSucceeded)), status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[in/a.csv] [1 1 1 2 2 2]]")

		r.await(must(r.request(control.JobRequest{Cycle: control.Move})), status.RunSucceeded)
		r.await(must(r.request(control.JobRequest{Cycle: control.Move, Upload: r.upload("b.csv", csvOf(3))})), status.RunSucceeded)
		r.same("files and calls", []any{r.tree(), r.office.ids("send")}, "[[done/a.csv] [1 1 1 2 2 2 3 9]]")
	})
}

func TestAnUploadThatNoRunCouldReadIsRefused(t *testing.T) {
	t.Parallel()
	r := localTray(newRig(t).start())
	with := func(id models.ID) error { return errorOf(r.request(control.JobRequest{Upload: id})) }
	r.publish(fetched, steps(post("send")))
	r.refuses(with(r.upload("a.csv", csvOf(1))), fault.Invalid, "come from http")
	r.reads("")
	r.refuses(with(r.upload("a.pdf", "text")), fault.Invalid, "a.pdf", "format")
	r.refuses(with(models.NewID()), fault.Invalid, "there is no upload")
	r.refuses(errorOf(r.Control.Upload(r.ctx, admin, "a.csv", strings.NewReader(""))), fault.Invalid, "a.csv is empty")
	r.refuses(errorOf(r.Control.Upload(r.ctx, admin, "in/", strings.NewReader("a"))), fault.Invalid, "needs a name")
}

func TestUploadsThatNoJobWantsAreRemoved(t *testing.T) {
	inBothModes(t, func(r *rig) {
		localTray(r).reads("")
		large := strings.Repeat("x", 5*models.UploadChunk+1)
		cut := io.MultiReader(strings.NewReader(large), iotest.ErrReader(io.ErrUnexpectedEOF))
		r.refuses(errorOf(r.Control.Upload(r.ctx, admin, "cut.csv", cut)), fault.Invalid, "did not arrive whole")
		r.same("after an upload that was cut short", r.uploadRows(), "[0 0]")

		later := func(id models.ID) models.Job {
			return must(r.request(control.JobRequest{Upload: id, RunAt: r.Store.Now().AddDate(0, 1, 0)}))
		}
		wanted := r.upload("wanted.csv", csvOf(1))
		later(wanted)
		must(r.Control.CancelJob(r.ctx, admin, later(r.upload("cancelled.csv", csvOf(2))).ID))
		r.upload("unused.csv", large)
		r.same("within the day", r.uploadRows(), "[3 8]")
		r.travel(25 * time.Hour)
		r.upload("new.csv", csvOf(3))
		r.same("a day later", r.uploadRows(), "[2 2]")
		r.same("the wanted one", string(must(r.read().UploadFrom(wanted, 0))), csvOf(1))
	})
}

func TestAnUploadIsReadWithNoSourceAndNeverPassedOver(t *testing.T) {
	t.Parallel()
	r := newRig(t).start()
	r.publish(steps(post("send")))
	run := r.await(must(r.request(control.JobRequest{Payload: []byte(list(1)), Upload: r.upload("a.jsonl", `{"id":7}`)})), status.RunSucceeded)
	r.publish(rows(2), steps(post("send")))
	r.says(r.await(r.requeue(run), status.RunFailed).Error, "no longer a file")
	r.same("calls", r.office.ids("send"), "[7]")
}
