package sources

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"time"

	"github.com/baton/baton/processes/connect"
)

const attempts = 3

var errChanged = errors.New("the answer was cut short, and began with other records when asked again")

// withAttempts fetches one page into out, again after a failure that may pass.
func withAttempts(ctx context.Context, env *connect.Env, most int, out *resumer, fetch func() error) error {
	out.emitted = 0
	for attempt := 1; ; attempt++ {
		out.restart()
		err := fetch()
		if out.err != nil {
			return out.err
		}
		if err == nil && out.seen < out.emitted {
			return errChanged
		}
		cause, ok := errors.AsType[*connect.Error](err)
		if !ok || !mayPass(cause) || most == 1 || ctx.Err() != nil {
			return err
		}
		if attempt == most {
			return fmt.Errorf("%w (tried %d times)", err, most)
		}
		pause := max(cause.RetryAfter, time.Duration(attempt)*time.Second)
		if deadline, limited := ctx.Deadline(); limited && time.Until(deadline) < pause {
			return err // which says more than a timeout would, and carries Retry-After
		}
		if err := env.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func mayPass(err *connect.Error) bool {
	switch err.Status {
	case 0, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return !err.Lasting
	default:
		return false
	}
}

// resumer passes over the records that an earlier attempt emitted. It checks
// that they are the same ones, or some would be missed and others doubled.
type resumer struct {
	emit          func([]byte) error
	err           error // from emit
	emitted, seen int
	hash          maphash.Hash
	emittedSum    uint64
}

func (r *resumer) restart() {
	r.seen = 0
	r.hash.Reset()
}

func (r *resumer) record(record []byte) error {
	_, _ = r.hash.Write(record)
	_ = r.hash.WriteByte('\n')
	r.seen++
	switch {
	case r.seen > r.emitted:
		r.emitted, r.emittedSum = r.seen, r.hash.Sum64()
		r.err = r.emit(record)
		return r.err
	case r.seen == r.emitted && r.hash.Sum64() != r.emittedSum:
		return errChanged
	default:
		return nil
	}
}
