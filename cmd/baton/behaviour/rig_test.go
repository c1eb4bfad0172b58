package behaviour

import (
	"context"
	"encoding/base64"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/cmd/internal/services"
	"github.com/baton/baton/models"
)

// rig is one Baton with a worker, an office and a clock.
type rig struct {
	*app.App
	t       *testing.T
	ctx     context.Context
	options app.Options
	office  *office
	ahead   atomic.Int64
	// stopWorker shuts the worker down and waits for it.
	stopWorker func()
}

// inBothModes runs a test on each kind of store.
func inBothModes(t *testing.T, test func(r *rig)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		r := newRig(t)
		test(r.start())
	})
	t.Run("shared", func(t *testing.T) {
		t.Parallel()
		test(sharedRig(t).start())
	})
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, ctx: t.Context()}
	r.options = app.Options{
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Tick: 20 * time.Millisecond, Drain: 50 * time.Millisecond,
		Now: func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) },
	}
	r.options.DataDir = t.TempDir()
	r.office = newOffice(t, r.options.Now)
	return r
}

func sharedRig(t *testing.T) *rig {
	services.Require(t, services.MariaDBProgram, services.RedisProgram)
	r := newRig(t)
	r.options.MySQLDSN = must(must(mariadb()).NewDatabase())
	r.options.RedisURL = must(redis()).NewURL()
	r.options.SecretKey = base64.StdEncoding.EncodeToString(make([]byte, 32))
	return r
}

func (r *rig) start() *rig {
	first := r.App == nil
	r.App = must(app.Open(r.ctx, r.options))
	r.startWorker()
	if first {
		r.t.Cleanup(func() {
			r.stopWorker()
			_ = r.Close()
		})
	}
	return r
}

func (r *rig) startWorker() { r.stopWorker = work(r.t, r.App) }

func work(t *testing.T, a *app.App) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := a.Work(ctx); err != nil {
			t.Error(err)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// restart shuts down cleanly and starts again.
func (r *rig) restart() {
	r.stopWorker()
	check(r.Close())
	r.start()
}

// cutOff takes the store from the worker before it can record anything more, and opens it afresh.
func (r *rig) cutOff() {
	check(r.DB.Close())
	r.stopWorker()
	_ = r.Close()
	r.App = must(app.Open(r.ctx, r.options))
}

// crash cuts the worker off, starts another, and lets time pass until that one has taken over what was left running.
func (r *rig) crash() {
	r.cutOff()
	left := must(r.read().AbandonedJobs(models.Never))
	r.startWorker()
	for _, job := range left {
		r.until("a takeover", func() bool {
			taken := must(r.read().Job(job.ID)).Claim != job.Claim
			if !taken && r.Shared() {
				r.travel(250 * time.Millisecond)
			}
			return taken
		})
	}
}

func (r *rig) travel(d time.Duration) { r.ahead.Add(int64(d)) }

// leap is travel while a step is in flight: the leases move on too, as they would have been renewed.
func (r *rig) leap(d time.Duration) {
	r.exec(fmt.Sprintf("UPDATE jobs SET lease_until = lease_until + %d WHERE status = 'running'", d.Milliseconds()))
	r.travel(d)
}

func (r *rig) read() models.Reader { return r.Store.Read(r.ctx) }

func (r *rig) exec(statement string) { check(r.DB.Read(r.ctx).Exec(statement).Error) }

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(4 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// settle gives the worker a few rounds of its loops, for tests that something does not happen.
func (r *rig) settle() { time.Sleep(6 * r.options.Tick) }

func (r *rig) same(what string, got, want any) {
	r.t.Helper()
	if !reflect.DeepEqual(got, want) && fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (r *rig) says(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Fatalf("%q does not say %q", text, part)
		}
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }
