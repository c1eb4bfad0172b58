package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/cmd/internal/client"
	"github.com/baton/baton/cmd/internal/mailbox"
	"github.com/baton/baton/configs/examples"
	"github.com/baton/baton/models/status"
)

// recipe is one file of configs/examples, unchanged, on a Baton and a sample back office of its own.
// Its process is paused, so that it runs only when the test says.
type recipe struct {
	*backoffice.Site
	t     *testing.T
	ctx   context.Context
	api   *client.Client
	name  string
	files string
	// ahead moves both clocks, and skew the back office's alone.
	ahead, skew atomic.Int64
	// traps holds a func for a "METHOD /path", to be called before its next request is answered.
	traps sync.Map
	read  int
}

func startRecipe(t *testing.T, name string) *recipe {
	t.Parallel()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	r := &recipe{t: t, ctx: ctx, name: name}
	// Every test starts on a Monday in summer time.
	r.travel(time.Until(time.Date(2030, time.July, 1, 9, 5, 0, 0, time.UTC)))
	options := app.Options{Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Now: r.now}
	options.DataDir, options.AdminToken = t.TempDir(), strings.Repeat("t", 32)
	r.files = options.Files()

	var err error
	r.Site, err = backoffice.OpenSite(backoffice.Options{}, r.files, func() time.Time { return r.now().Add(time.Duration(r.skew.Load())) })
	r.check(err)
	t.Cleanup(r.Close)
	office := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(office.Close)

	a, err := app.Open(ctx, options)
	r.check(err)
	handler, err := a.Handler()
	r.check(err)
	server, worked := httptest.NewServer(handler), make(chan error)
	go func() { worked <- a.Work(ctx) }()
	t.Cleanup(func() {
		server.Close()
		stop()
		r.check(<-worked)
		r.check(a.Close())
	})

	r.api = client.New(server.URL, options.AdminToken)
	for _, connection := range r.Connections(office.URL) {
		r.check(r.api.SaveConnection(ctx, connection))
	}
	r.publish(name)
	r.check(r.api.Do(ctx, http.MethodPost, "/processes/"+name+"/pause", nil, nil))
	return r
}

func (r *recipe) publish(name string) {
	file, err := examples.Files.ReadFile(name + ".yaml")
	r.check(err)
	_, err = r.api.Publish(r.ctx, name, string(file))
	r.check(err)
}

func (r *recipe) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *recipe) now() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }

func (r *recipe) travel(d time.Duration) { r.ahead.Add(int64(d)) }

// trap has do called before the next such request is answered. If it gives a status, that is the answer.
func (r *recipe) trap(request string, do func() (status int)) {
	r.traps.Store(request, do)
	r.t.Cleanup(func() {
		if _, waiting := r.traps.Load(request); waiting {
			r.t.Errorf("%s never came", request)
		}
	})
}

func (r *recipe) serve(w http.ResponseWriter, request *http.Request) {
	name := request.Method + " " + request.URL.Path
	if cursor := request.URL.Query().Get("cursor"); cursor != "" {
		name += " after " + cursor
	}
	if do, set := r.traps.LoadAndDelete(name); set {
		if status := do.(func() int)(); status != 0 {
			w.WriteHeader(status)
			return
		}
	}
	r.ServeHTTP(w, request)
}

// run runs the process once, to that outcome.
func (r *recipe) run(outcome status.Run) client.Run {
	r.t.Helper()
	job, err := r.api.Schedule(r.ctx, client.NewJob{Process: r.name, Cycle: "none"})
	r.check(err)
	return r.await(job, outcome)
}

func (r *recipe) resume(run client.Run, outcome status.Run) client.Run {
	r.t.Helper()
	var job client.Job
	r.check(r.api.Do(r.ctx, http.MethodPost, "/runs/"+run.ID+"/resume", nil, &job))
	return r.await(job, outcome)
}

func (r *recipe) await(job client.Job, outcome status.Run) client.Run {
	r.t.Helper()
	run, err := r.api.AwaitRun(r.ctx, job.ID, outcome)
	r.check(err)
	return run
}

// mailed checks the mail since the last call, each as "recipient: subject" in any order, and returns it in the order given.
func (r *recipe) mailed(want ...string) []*mailbox.Letter {
	r.t.Helper()
	var got []string
	letters := make([]*mailbox.Letter, len(want))
	for _, message := range r.Mail.Messages()[r.read:] {
		letter, err := message.Read()
		r.check(err)
		line := fmt.Sprintf("%s: %s", strings.Join(message.To, ", "), letter.Subject)
		if i := slices.Index(want, line); i >= 0 {
			letters[i] = letter
		}
		got = append(got, line)
	}
	r.read += len(got)
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.t.Fatalf("the mail was\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return letters
}

// refuseMail has the mail server turn one address away, until the returned func is called.
func (r *recipe) refuseMail(address string, code int) (relent func()) {
	r.Mail.Refuse(func(stage mailbox.Stage, to string) int {
		if stage == mailbox.Recipient && to == address {
			return code
		}
		return 0
	})
	return func() { r.Mail.Refuse(nil) }
}
