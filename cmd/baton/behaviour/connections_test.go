package behaviour

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/cmd/internal/services"
	"github.com/baton/baton/jobs/queue"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
)

const throughERP = `{id: send, http: {connection: erp, method: POST, url: /send, json: {id: "{{ record.id }}"}}}`

// saveERP saves the office as the connection erp, with more settings.
func (r *rig) saveERP(settings string) *connect.Connection {
	file := strings.ReplaceAll("erp: {type: http, base_url: 'OFFICE', "+settings+"}", "OFFICE", r.office.URL)
	erp := must(connect.ParseConnections([]byte(file)))[0]
	check(r.Catalog.SaveConnection(r.ctx, admin, erp))
	return erp
}

func TestAMissingOrMistakenConnectionFailsTheRunBeforeAnyStep(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.saveERP("rate_limit: ''")
		r.publish(fetched, steps(post("first"), strings.Replace(throughERP, "erp", "ERP", 1)))
		r.says(r.run(status.RunFailed).Error, `there is no connection "ERP"; did you mean "erp"?`)
		r.same("requests", len(r.office.calls("list"))+len(r.office.calls("first")), 0)
		_, err := r.Catalog.Resolve(r.ctx, []connect.Need{{Name: "erp", Type: connect.HTTP}, {Name: "erp", Type: connect.SQL}})
		r.refuses(err, fault.Invalid, "is of type http")
	})
}

func TestAConnectionStaysWhileAnUnfinishedRunNamesIt(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.saveERP("auth: {type: bearer, token: plum-4471}")
		r.publish(rows(1), steps(throughERP))
		release := r.office.hold("send", 1)
		job := r.schedule()
		r.awaitCalls("send", 1)
		r.publish(steps(post("other")))
		r.refuses(r.Catalog.DeleteConnection(r.ctx, admin, "erp"), fault.Conflict, "used by sample")
		release()
		r.await(job, status.RunSucceeded)
		check(r.Catalog.DeleteConnection(r.ctx, admin, "erp"))
	})
}

func TestTenRecordsAsTheTokenExpiresMakeOneRefresh(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.saveERP("auth: {type: oauth2, token_url: 'OFFICE/token', client_id: baton, client_secret: plum-4471}")
		r.office.route("token", func(call) answer {
			return ok(fmt.Sprintf(`{"access_token": "pear-token-%d", "expires_in": 3600}`, len(r.office.calls("token"))))
		})
		r.office.always("list", ok(list(10)))
		r.office.route("send", func(c call) answer {
			if c.Header.Get("Authorization") != "Bearer pear-token-2" {
				return refused(401)
			}
			return ok(`{"old": "pear-token-1", "new": "pear-token-2"}`)
		})
		r.publish("source: {http: {connection: erp, url: list}}", "concurrency: 10", steps(throughERP))
		r.same("completed", r.run(status.RunSucceeded).Completed, 10)
		output := r.records(r.run(status.RunSucceeded))[0].Steps[0].Output
		r.same("tokens after two runs", len(r.office.calls("token")), 2)
		r.says(string(output), `"new":"***"`, `"old":"***"`)
	})
}

func TestASecretThatAServerEchoesIsStoredNowhereInTheClear(t *testing.T) {
	inBothModes(t, func(r *rig) {
		echo := func(c call) answer {
			return answer{status: 500, body: fmt.Sprintf(`{"error": "plum/4471 in %s%s is wrong"}`, c.Header.Get("Authorization"), c.Header.Get("X-Shop"))}
		}
		r.office.route("send", echo)
		r.office.route("list", echo)
		for _, auth := range []string{"bearer, token", "basic, username: ann, password", "header, name: X-Shop, value"} {
			r.saveERP("auth: {type: " + auth + ": plum/4471}")
			for _, source := range []string{rows(1), "source: {http: {connection: erp, url: list}}"} {
				r.publish(source, steps(throughERP))
				run := r.run(status.RunFailed)
				stored := fmt.Sprint(run.Error, must(r.read().Log(models.LogFilter{RunID: run.ID}, models.Paging{})).Items)
				for _, record := range r.records(run) {
					stored += record.Note + record.Steps[0].Error + string(record.Steps[0].Output)
				}
				if r.says(stored, "answered 500: *** in "); strings.Contains(stored, "plum") || strings.Contains(stored, "YW5uOnBsdW0") {
					r.t.Errorf("%s: %s", auth, stored)
				}
			}
		}
	})
}

func TestARateLimitSpacesSourcesAndStepsOutsideTheirTimeout(t *testing.T) {
	inBothModes(t, func(r *rig) {
		r.saveERP("rate_limit: 10/s")
		r.office.always("list", ok(list(12)))
		r.publish("source: {http: {connection: erp, url: list}}", "concurrency: 12", steps(strings.Replace(throughERP, "id: send", "id: send, timeout: 1s", 1)))
		run := r.run(status.RunSucceeded)
		// A busy machine can only make this longer.
		if took := run.FinishedAt.Sub(run.StartedAt); took < 1200*time.Millisecond {
			r.t.Errorf("13 requests took %v", took)
		}
	})
}

func TestWorkersOnOneRedisShareARateLimit(t *testing.T) {
	t.Parallel()
	r := sharedRig(t).start()
	other := must(app.Open(r.ctx, r.options))
	defer other.Close()
	erp := []*connect.Connection{r.saveERP("rate_limit: 1/h")}
	var slept []time.Duration
	for _, worker := range []*app.App{r.App, other} {
		env := worker.Env.With(erp)
		env.Sleep = func(_ context.Context, length time.Duration) error {
			slept = append(slept, length.Round(10*time.Minute))
			return nil
		}
		check(env.Wait(r.ctx, "erp"))
	}
	r.same("waits", slept, "[1h0m0s]")
	var turns []time.Duration
	for _, key := range []string{"a", "a", "b", "a"} {
		turns = append(turns, must(r.Env.Limiter.Book(r.ctx, key, 366*24*time.Hour, 0)).Round(time.Hour)/(366*24))
	}
	r.same("turns", turns, "[0s 1h0m0s 0s 2h0m0s]")
}

func TestNothingGoesOutOrFailsWhileRedisIsAway(t *testing.T) {
	t.Parallel()
	services.Require(t, services.RedisProgram)
	server := must(services.StartRedis())
	defer server.Close()
	limiter := must(queue.OpenAsynq(t.Context(), server.NewURL()))
	defer limiter.Close()
	env := connect.NewEnv()
	var back atomic.Bool
	env.Limiter, env.Sleep = limiter, func(context.Context, time.Duration) error {
		if !back.Swap(true) {
			return server.Restart()
		}
		return nil
	}
	server.Kill()
	if err := env.With([]*connect.Connection{{Name: "erp", RateLimit: "1/s"}}).Wait(t.Context(), "erp"); err != nil || !back.Load() {
		t.Errorf("got %v; Redis is back: %v", err, back.Load())
	}
}
