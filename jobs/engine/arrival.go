package engine

import (
	"crypto/sha256"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect/files"
	"github.com/baton/baton/processes/sources"
)

// event goes back through the runs that were tried again to the first, and returns the trigger's event that started it, if one did.
func (l fileLedger) event() (models.TriggerEvent, error) {
	return read(l.going, l.Engine, "reading a run's event", func(r models.Reader) (none models.TriggerEvent, err error) {
		run := l.run
		for err == nil && !run.SourceRunID.IsZero() {
			run, err = r.Run(run.SourceRunID)
		}
		if err != nil || run.Origin != status.FromTrigger {
			return none, err
		}
		return r.EventOf(run.JobID)
	})
}

// Arrival goes by the event and not by the payload, which anyone who has a webhook's URL can write.
func (l fileLedger) Arrival() (*sources.Arrival, error) {
	event, err := l.event()
	if err != nil || event.Pattern == "" {
		return nil, err
	}
	return &sources.Arrival{
		Info: files.Info{Path: event.Name, Size: event.Size, Changed: event.Changed}, At: event.At.Time(),
		Connection: event.Connection, Pattern: event.Pattern, Again: event.JobID != l.run.JobID,
	}, nil
}

func (l fileLedger) Taker(arrival *sources.Arrival, address string) (string, error) {
	key := sha256.Sum256([]byte(address))
	run, err := read(l.going, l.Engine, "looking for a file's run", func(r models.Reader) (models.ID, error) {
		return r.LastTaker(key[:], arrival.Size, models.At(arrival.At))
	})
	return run.String(), err
}
