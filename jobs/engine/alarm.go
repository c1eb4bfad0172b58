package engine

import (
	"cmp"
	"sync/atomic"

	"github.com/baton/baton/models"
)

// alarm tells a run's feeder when to look for due records, and rouses it.
type alarm struct {
	// at is the earliest time set since the feeder last took it; 0 if none.
	at      atomic.Int64
	stirred chan struct{}
}

func (a *alarm) set(at models.Instant) {
	for {
		old := a.at.Load()
		if a.at.CompareAndSwap(old, int64(earlier(models.Instant(old), at))) {
			a.stir()
			return
		}
	}
}

func (a *alarm) take() models.Instant { return models.Instant(a.at.Swap(0)) }

func (a *alarm) stir() {
	select {
	case a.stirred <- struct{}{}:
	default:
	}
}

// earlier returns the earlier of two times, of which 0 is none.
func earlier(a, b models.Instant) models.Instant { return min(cmp.Or(a, b), cmp.Or(b, a)) }
