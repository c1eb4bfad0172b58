package views

import (
	"cmp"
	"strings"

	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// The messages about triggers.
const (
	WebhookAdded   Flash = "webhook-added"
	WatchAdded     Flash = "watch-added"
	TriggerSaved   Flash = "trigger-saved"
	TriggerOn      Flash = "trigger-on"
	TriggerOff     Flash = "trigger-off"
	TriggerRenewed Flash = "trigger-renewed"
	TriggerDeleted Flash = "trigger-deleted"
)

func (f Flash) triggerText() string {
	return map[Flash]string{
		WebhookAdded:   "Webhook added. Give its URL to the sender, and to nobody else.",
		WatchAdded:     "Folder watch added.",
		TriggerSaved:   "Trigger saved.",
		TriggerOn:      "Trigger switched on.",
		TriggerOff:     "Trigger switched off.",
		TriggerRenewed: "URL renewed. Give the new one to the sender; the old one no longer works.",
		TriggerDeleted: "Trigger deleted.",
	}[f]
}

// Triggers is a process's tab of webhooks and folder watches, or one of them with its events.
type Triggers struct {
	Frame
	Triggers []triggers.Shown
	// One says that this is a trigger's own page, which has its Events.
	One    bool
	Events []models.Fired
	// Runs are those that the events have started.
	Runs map[models.ID]models.Run
	// Held counts the events that wait for the process to be unpaused.
	Held int
	Next string
}

func (Triggers) template() string { return "triggers" }

// Home is the address of the tab.
func (t Triggers) Home() string { return TriggersPath(t.Process.Name) }

// TriggersPath is the address of a process's Triggers tab.
func TriggersPath(process string) string { return "/processes/" + process + "/triggers" }

// TriggerPath is the address of a trigger's own page.
func TriggerPath(t models.StoredTrigger) string { return TriggersPath(t.Process) + "/" + t.ID.String() }

// Cards are the triggers as they are drawn.
func (t Triggers) Cards() []TriggerCard {
	cards := make([]TriggerCard, len(t.Triggers))
	for i, shown := range t.Triggers {
		cards[i] = TriggerCard{shown}
	}
	return cards
}

// Outcome is what became of an event.
type Outcome struct {
	// Status is its run's, or its job's until it has one.
	Status string
	Run    models.Run
}

// Outcome says what became of an event.
func (t Triggers) Outcome(event models.Fired) Outcome {
	switch run, started := t.Runs[event.Job.RunID]; {
	case started:
		return Outcome{string(run.Status), run}
	case event.Job.Held && event.Job.Status == status.JobScheduled:
		return Outcome{Status: "held"}
	default:
		return Outcome{Status: string(event.Job.Status)}
	}
}

// TriggerCard is one trigger on the tab.
type TriggerCard struct{ triggers.Shown }

// Watches reports whether it is a folder watch.
func (c TriggerCard) Watches() bool { return c.Type == models.FolderTrigger }

// Name is its title, or else its type.
func (c TriggerCard) Name() string { return triggerName(c.StoredTrigger) }

func triggerName(t models.StoredTrigger) string {
	if t.Type == models.FolderTrigger {
		return cmp.Or(t.Title, "Folder watch")
	}
	return cmp.Or(t.Title, "Webhook")
}

// Home is the address of its own page.
func (c TriggerCard) Home() string { return TriggerPath(c.StoredTrigger) }

// QuietTime is how long a file must stay as it is.
func (c TriggerCard) QuietTime() string { return count(int(c.Quiet.Seconds()), "second") }

// Example is a command that starts a run. A secret is never shown, so a signed one takes it from the shell.
func (c TriggerCard) Example() string {
	const body = `'{"id": 1}'`
	key := "  -H " + shellQuoted(c.KeyHeader+": example-1") + " \\\n"
	start := "curl " + shellQuoted(c.URL) + " \\\n  -H 'Content-Type: application/json' \\\n" + key
	if c.SignatureHeader == "" {
		return start + "  -d " + body
	}
	return "body=" + body + "\n" +
		`signature=$(printf %s "$body" | openssl dgst -sha256 -hmac "$SECRET" -binary | base64)` + "\n" +
		start + "  -H " + shellQuoted(c.SignatureHeader+": ") + `"$signature" \` + "\n" + `  -d "$body"`
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
