package reuse

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type tally struct{ opened, closed atomic.Int32 }

func (t *tally) Close() error {
	t.closed.Add(1)
	return nil
}

func newPool(size int) (*Pool[*tally], *tally) {
	t := new(tally)
	return New(size, time.Minute, func(context.Context) (*tally, error) {
		t.opened.Add(1)
		return t, nil
	}), t
}

func TestOnlyASessionThatLayIdleIsReplaced(t *testing.T) {
	pool, sessions := newPool(1)
	for i, step := range []struct {
		verdict              Verdict
		uses, opened, closed int32
	}{{Stale, 1, 1, 1}, {Sound, 1, 2, 1}, {Sound, 1, 2, 1}, {Spent, 1, 2, 2}, {Sound, 1, 3, 2}, {Stale, 2, 4, 4}} {
		var uses int32
		err := pool.Use(t.Context(), func(*tally) Verdict {
			uses++
			return step.verdict
		})
		if err != nil || uses != step.uses || sessions.opened.Load() != step.opened || sessions.closed.Load() != step.closed {
			t.Fatalf("step %d: %d uses, %d opened, %d closed, %v", i, uses, sessions.opened.Load(), sessions.closed.Load(), err)
		}
	}
}

func TestAFullPoolMakesOthersWaitAndAnIdleOneEmpties(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, sessions := newPool(2)
		for range 2 {
			go func() {
				_ = pool.Use(t.Context(), func(*tally) Verdict {
					time.Sleep(time.Hour)
					return Sound
				})
			}()
		}
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), 59*time.Minute)
		defer cancel()
		if err := pool.Use(ctx, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		for _, want := range []int32{0, 2} {
			if time.Sleep(90 * time.Second); sessions.closed.Load() != want {
				t.Errorf("%d are closed, want %d", sessions.closed.Load(), want)
			}
		}
	})
}
