package connect

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// diary is a Limiter in memory that can be away.
type diary struct {
	mu        sync.Mutex
	next      time.Time
	awayUntil time.Time
	calls     int
}

func (d *diary) Book(_ context.Context, _ string, gap, catchUp time.Duration) (time.Duration, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.calls++; time.Now().Before(d.awayUntil) {
		return 0, errors.New("away")
	}
	wait := max(time.Until(d.next), -catchUp)
	d.next = time.Now().Add(wait + gap)
	return max(wait, 0), nil
}

func limited(limit string, limiter Limiter) *Env {
	env := NewEnv()
	env.Limiter = limiter
	return env.With([]*Connection{{Name: "erp", Type: HTTP, BaseURL: "https://example.com", RateLimit: limit}})
}

// turns lets n wait at once on each worker, and returns how long each waited, in order.
func turns(t *testing.T, n int, workers ...*Env) []time.Duration {
	start, waits := time.Now(), make([]time.Duration, n*len(workers))
	var all sync.WaitGroup
	for i := range waits {
		all.Go(func() {
			if err := workers[i%len(workers)].Wait(t.Context(), "erp"); err != nil {
				t.Error(err)
			}
			waits[i] = time.Since(start)
		})
	}
	all.Wait()
	slices.Sort(waits)
	return waits
}

func keepsTo(t *testing.T, waits []time.Duration, count int, window time.Duration) {
	t.Helper()
	for i := range waits[count:] {
		if span := waits[i+count] - waits[i]; span <= window {
			t.Fatalf("%d uses came within %v, where %d are allowed in %v", count+1, span, count, window)
		}
	}
	if pace := window / time.Duration(count); waits[len(waits)-1]-waits[0] > pace*time.Duration(len(waits))*106/100 {
		t.Errorf("%d uses took %v at one in %v", len(waits), waits[len(waits)-1], pace)
	}
}

func TestNoWindowSeesMoreThanTheLimit(t *testing.T) {
	for limit, want := range map[string]struct {
		count  int
		window time.Duration
	}{
		"10/s": {10, time.Second}, "100/m": {100, time.Minute}, "1000/h": {1000, time.Hour}, "5/10s": {5, 10 * time.Second},
		"1/d": {1, 24 * time.Hour}, "3 / Minute": {3, time.Minute}, "1000/s": {1000, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			keepsTo(t, turns(t, 2*want.count+2, limited(limit, nil)), want.count, want.window)
			shared := new(diary)
			waits := turns(t, want.count+1, limited(limit, shared), limited(limit, shared), limited(limit, shared))
			if keepsTo(t, waits, want.count, want.window); waits[0] != 0 || shared.calls != len(waits) {
				t.Errorf("%s: the first waited %v, and %d uses made %d calls", limit, waits[0], len(waits), shared.calls)
			}
		})
	}
}

func TestJobsOfAWorkerShareALimitAndSaveUpNoTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := limited("10/s", nil)
		turns(t, 1, first)
		time.Sleep(time.Hour)
		keepsTo(t, turns(t, 20, first, first.With([]*Connection{{Name: "erp", RateLimit: "10/s"}})), 10, time.Second)
	})
}

func TestAThousandWaitQuietlyWhileTheLimiterIsAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := &diary{awayUntil: time.Now().Add(time.Minute)}
		waits := turns(t, 500, limited("10/s", shared), limited("10/s", shared))
		if keepsTo(t, waits, 10, time.Second); waits[0] < time.Minute || shared.calls > 1000+2*int(time.Minute/askAgain) {
			t.Errorf("the first went after %v, and there were %d calls", waits[0], shared.calls)
		}
	})
}

func TestATurnThatIsGivenUpGoesToTheNextWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(diary)
		turns(t, 1, limited("1/h", shared))
		other := limited("1/h", shared)
		for range 3 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "https://example.com", nil)
			if err := other.WaitAgain("erp", request); err == nil || !strings.HasSuffix(err.Error(), "timed out waiting for the rate limit of erp (1/h)") {
				t.Errorf("got %v", err)
			}
			cancel()
		}
		if wait := turns(t, 1, other)[0]; wait.Round(time.Minute) != 57*time.Minute {
			t.Errorf("waited %v", wait)
		}
	})
}

func TestAWorkerThatOversleepsItsTurnBooksAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(diary)
		frozen, awake := limited("1/s", shared), limited("1/s", shared)
		frozen.Sleep = func(ctx context.Context, length time.Duration) error {
			frozen.Sleep = sleep
			return sleep(ctx, length+time.Second)
		}
		turns(t, 1, awake)
		waits := turns(t, 3, frozen, awake)
		for i := range waits[1:] {
			if waits[i+1]-waits[i] < time.Second {
				t.Fatalf("got turns at %v", waits)
			}
		}
	})
}

func TestAStepUnderWayGoesAheadOfThoseNotBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, start := limited("1/s", nil), time.Now()
		var others sync.WaitGroup
		others.Go(func() { turns(t, 100, env) })
		synctest.Wait()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://example.com", nil)
		if err := env.WaitAgain("erp", request); err != nil || time.Since(start) > 3*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		others.Wait()
	})
}
