package views

import (
	"net/url"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Keys lists the keys that a process remembers.
type Keys struct {
	Frame
	Keys models.Page[models.KeyHolder]
}

func (Keys) template() string { return "keys" }

// Fate says what the next run does with a key.
func (Keys) Fate(holder models.KeyHolder) string {
	switch {
	case holder.Busy():
		return "Skips it while this run is unfinished"
	case holder.Status == status.RecordCompleted:
		return "Skips it"
	default:
		return "Tries it again, repeating no change"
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
