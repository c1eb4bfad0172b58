package views

import (
	"net/url"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/definition"
)

// Keys lists the keys that a process remembers.
type Keys struct {
	Frame
	Keys models.Page[models.KeyHolder]
	// Once is that of the published version.
	Once definition.Once
}

func (Keys) template() string { return "keys" }

// Fate says what the next run does with a key.
func (k Keys) Fate(holder models.KeyHolder) string {
	again := holder.EndedAt.Add(k.Once.For)
	switch {
	case !k.Once.On:
		return "Treats it as new"
	case holder.Busy():
		return "Skips it while this run is unfinished"
	case holder.Status != status.RecordCompleted:
		return "Tries it again, keeping the changes that went through"
	case k.Once.For == 0:
		return "Skips it"
	case again > k.Now:
		return "Skips it until " + k.Due(again).Short
	default:
		return "Handles it again, as its time is up"
	}
}

// ConfirmForget says what forgetting a key repeats.
func ConfirmForget(f Frame, holder models.KeyHolder) Confirm {
	again := "That repeats what was done for it on " + f.At(holder.EndedAt).Exact + ", such as an e-mail or a payment."
	if holder.Status != status.RecordCompleted {
		again = "The key is tried again anyway. Forgetting it also repeats the changes that already went through for it."
	}
	return Confirm{
		Frame: f, Headline: "Forget the key “" + brief(holder.Key) + "”?", Subject: f.Process.Process, Button: "Forget key", Grave: true,
		Effects: []string{"Nothing runs now. The next run that fetches this key takes it through every step, as if it were new.", again},
		Query:   url.Values{"key": {holder.Key}},
	}
}
