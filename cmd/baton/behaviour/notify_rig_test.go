package behaviour

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/cmd/internal/mailbox"
	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
)

// notifyHook has the office's /hook told of everything.
const notifyHook = "notify: [{url: OFFICE/hook}]"

// hooked is a notice as a webhook got it.
type hooked struct {
	Text, ID, Process, URL, Subject, Cause, Next string

	Event        status.Event
	RunID        string `json:"run_id"`
	Count        int
	CycleStopped bool `json:"cycle_stopped"`
}

func (r *rig) hooked(path string) (notices []hooked) {
	for _, c := range r.office.calls(path) {
		var notice hooked
		check(json.Unmarshal([]byte(c.Body), &notice))
		r.same("the Idempotency-Key", c.Key, notice.ID)
		notices = append(notices, notice)
	}
	return notices
}

// quiet waits until every event has been folded and every notice that is due has been tried.
func (r *rig) quiet() {
	r.t.Helper()
	r.until("the outbox to rest", func() bool {
		if backlog := must(r.read().Backlog(models.At(r.Store.Now()))); backlog.ToFold {
			return false
		}
		return len(must(r.read().DueLanes(models.At(r.Store.Now())))) == 0 &&
			!slices.ContainsFunc(r.notices(status.NoticePending), func(n models.Notice) bool { return !n.Claim.IsZero() })
	})
}

// heardAt checks all that a webhook has been told, as in "failed×1 recovered×1", and returns the last of it.
func (r *rig) heardAt(path, want string) (last hooked) {
	r.t.Helper()
	story := func() string {
		var told []string
		for _, last = range r.hooked(path) {
			told = append(told, fmt.Sprintf("%s×%d", last.Event, last.Count))
		}
		return fmt.Sprint(told)
	}
	r.until("the notices "+want, func() bool { return len(story()) >= len(want)+2 })
	r.quiet()
	r.same("notices at "+path, story(), "["+want+"]")
	return last
}

func (r *rig) heard(want string) hooked {
	r.t.Helper()
	return r.heardAt("hook", want)
}

// counted lets pauses pass until the notices of an event add up to a total, and returns how many there were.
func (r *rig) counted(event status.Event, total int) (notices int) {
	r.t.Helper()
	r.quiet()
	r.travel(5 * time.Minute)
	r.quiet()
	sum := 0
	for _, notice := range r.hooked("hook") {
		if notice.Event == event {
			notices, sum = notices+1, sum+notice.Count
		}
	}
	r.same("the counts of "+string(event), sum, total)
	return notices
}

// slowLoops gives the loop that looks for recoveries two rounds.
func (r *rig) slowLoops() { time.Sleep(14 * r.options.Tick) }

func (r *rig) notices(statuses ...status.Notice) []models.Notice {
	return must(r.read().Notices(models.NoticeFilter{Statuses: statuses}, models.Paging{Limit: 1000})).Items
}

func (r *rig) survey() notify.Survey {
	return must(notify.Look(r.read(), "", models.At(r.Store.Now())))
}

// mailServer starts one, and saves it as the connection mail.
func (r *rig) mailServer() *mailbox.Mailbox {
	box := must(mailbox.Start(mailbox.Options{}))
	r.t.Cleanup(box.Stop)
	check(r.Catalog.SaveConnection(r.ctx, admin, box.Connection("mail")))
	return box
}

func lettersTo(box *mailbox.Mailbox, address string) (letters []*mailbox.Letter) {
	for _, message := range box.Messages() {
		if slices.Contains(message.To, address) {
			letters = append(letters, must(message.Read()))
		}
	}
	return letters
}

func (r *rig) addRecipient(recipient definition.Recipient) models.Recipient {
	return must(r.Notifier.SaveRecipient(r.ctx, admin, notify.Edit{Recipient: recipient}))
}

// secondWorker adds one where the store can be shared.
func (r *rig) secondWorker() {
	if r.Shared() {
		other := must(app.Open(r.ctx, r.options))
		stop := work(r.t, other)
		r.t.Cleanup(func() { stop(); _ = other.Close() })
	}
}

// nextRun lets time pass until the cycle's next run has ended as wanted.
func (r *rig) nextRun(want status.Run) models.Run {
	r.t.Helper()
	job := r.nextJobs()[0]
	r.travel(job.RunAt.Time().Sub(r.Store.Now()))
	return r.await(job, want)
}
