package views

import (
	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/sources"
)

// TriggerForm adds a trigger, or changes one.
type TriggerForm struct {
	Frame
	Type models.TriggerType
	// Stored is the trigger that is being changed, or nil.
	Stored *models.StoredTrigger
	// Values are the fields as they were typed or stored; never the secret.
	Values map[string]string
	// Servers names the SFTP connections.
	Servers []string
	// Source is the published version's.
	Source sources.Kind
	Error  string
}

func (TriggerForm) template() string { return "trigger-form" }

// Watches reports whether the form is for a folder watch.
func (f TriggerForm) Watches() bool { return f.Type == models.FolderTrigger }

// Headline says what the form does.
func (f TriggerForm) Headline() string {
	switch {
	case f.Stored != nil:
		return "Change " + spoken(*f.Stored)
	case f.Watches():
		return "Watch a folder"
	default:
		return "Add a webhook"
	}
}

// Signed reports whether a secret is stored.
func (f TriggerForm) Signed() bool { return f.Stored != nil && f.Stored.SignatureHeader != "" }

// MaxName is the most characters in a title or a header's name.
func (TriggerForm) MaxName() int { return triggers.MaxName }

// MaxQuiet is the longest quiet time, in seconds.
func (TriggerForm) MaxQuiet() int { return int(triggers.MaxQuiet.Seconds()) }

// Effect says what a run of this process does with an event.
func (f TriggerForm) Effect() string {
	file, readsFiles := f.Source.(*sources.File)
	switch {
	case !f.Watches() && f.Source == sources.Payload{}:
		return "Each POST to a secret URL starts a run. Its body is the run's record, or its records if it is a list."
	case !f.Watches():
		return "Each POST to a secret URL starts a run, which fetches from the process's source. Steps read the body as trigger.payload."
	case readsFiles && !file.MoveTo.IsZero():
		return "Each new file starts a run, which reads that file and moves it to “" + file.MoveTo.String() + "”."
	case readsFiles:
		return "Each new file starts a run, which reads that file and leaves it where it is."
	case f.Source == sources.Payload{}:
		return "Each new file starts a run, whose record has the file's path, name, size and time. To read its rows, give the process a file source."
	default:
		return "Each new file starts a run, which fetches from the process's source. Steps find the file's path in trigger.payload."
	}
}

// spoken names a trigger within a sentence.
func spoken(t models.StoredTrigger) string {
	switch {
	case t.Title != "":
		return "“" + t.Title + "”"
	case t.Type == models.FolderTrigger:
		return "the watch on " + brief(t.Path)
	default:
		return "this webhook"
	}
}

const eventsStay = "Events that it has taken already still run."

func confirmTrigger(f Frame, headline, button string, grave bool, effects ...string) Confirm {
	return Confirm{Frame: f, Headline: headline, Subject: f.Process.Process, Effects: effects, Button: button, Grave: grave}
}

// ConfirmTriggerOff says what switching a trigger off does.
func ConfirmTriggerOff(f Frame, t models.StoredTrigger) Confirm {
	effect := "Its URL refuses every request, and what is refused is not kept. To keep events for later, pause the process instead."
	if t.Type == models.FolderTrigger {
		effect = "No file starts a run. Files that arrive meanwhile get their runs when it is switched on again."
	}
	return confirmTrigger(f, "Switch off "+spoken(t)+"?", "Switch off", false, effect, eventsStay)
}

// ConfirmTriggerOn says what switching a trigger on does.
func ConfirmTriggerOn(f Frame, t models.StoredTrigger) Confirm {
	effects := []string{"Its URL, which has not changed, starts runs again. Requests that it refused meanwhile are not made up for."}
	if t.Type == models.FolderTrigger {
		effects = []string{"Each file that has arrived or changed while it was off starts a run. To pass over those files, delete the watch and add it again."}
	}
	if f.Process.Paused {
		effects = append(effects, "The process is paused, so those runs wait until it is unpaused.")
	}
	return confirmTrigger(f, "Switch on "+spoken(t)+"?", "Switch on", false, effects...)
}

// ConfirmRenew says what renewing a webhook's URL does.
func ConfirmRenew(f Frame, t models.StoredTrigger) Confirm {
	return confirmTrigger(f, "Renew the URL of "+spoken(t)+"?", "Renew URL", true,
		"The present URL stops working at once, and for good. Requests are refused until the sender has the new one.",
		"Its settings and events stay, and a delivery that it has had before is still recognised.")
}

// ConfirmDeleteTrigger says what deleting a trigger does.
func ConfirmDeleteTrigger(f Frame, t models.StoredTrigger) Confirm {
	effect := "Its URL stops working at once, and for good."
	if t.Type == models.FolderTrigger {
		effect = "Baton stops watching, and forgets which files it has seen. No file is touched."
	}
	return confirmTrigger(f, "Delete "+spoken(t)+"?", "Delete trigger", true, effect, eventsStay+" Its runs stay in History.")
}
