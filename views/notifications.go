package views

import (
	"slices"
	"strings"

	"github.com/baton/baton/jobs/notify"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
)

// The messages about notifications.
const (
	RecipientSaved   Flash = "recipient-saved"
	RecipientRemoved Flash = "recipient-removed"
	NoticesRetried   Flash = "notices-retried"
	NoticesDropped   Flash = "notices-dropped"
)

func (f Flash) notificationText() string {
	return map[Flash]string{
		RecipientSaved:   "Recipient saved. Send a test to see that notices arrive.",
		RecipientRemoved: "Recipient removed.",
		NoticesRetried:   "The notices are being tried again.",
		NoticesDropped:   "The notices are dropped.",
	}[f]
}

// Settings is the workspace's settings, a section for each kind.
type Settings struct {
	Frame
	NoticeList
	Recipients []models.Recipient
	// Trial is set after a test of the recipient Tested.
	Trial  *notify.Trial
	Tested models.Recipient
}

func (Settings) template() string { return "settings" }

// EventsOf words what a recipient is told of.
func (Settings) EventsOf(recipient models.Recipient) string {
	var words []string
	for _, event := range recipient.Events {
		words = append(words, lookOf(string(event)).Word)
	}
	if words == nil {
		return "Everything"
	}
	return strings.Join(words, ", ")
}

// NoticeList is some notices, with how their delivery stands.
type NoticeList struct{ Notices models.Page[models.Notice] }

// Delivery is how a notice's status shows.
func (NoticeList) Delivery(n models.Notice) look {
	switch {
	case n.Status == status.NoticeSent:
		return look{"good", "check", "Sent"}
	case n.Status == status.NoticeFailed:
		return look{"bad", "cross", "Given up"}
	case n.Status == status.NoticeDropped:
		return look{"quiet", "skip", "Dropped"}
	case n.Error != "":
		return look{"retry", "retry", "Retrying"}
	default:
		return look{"quiet", "clock", "Pending"}
	}
}

// Notices lists the notices of the last weeks.
type Notices struct {
	Frame
	NoticeList
}

func (Notices) template() string { return "notices" }

// Statuses are the choices of the filter.
func (Notices) Statuses() [][2]string {
	return [][2]string{{"", "All"}, {"pending", "Pending"}, {"sent", "Sent"}, {"failed", "Given up"}, {"dropped", "Dropped"}}
}

// RecipientForm adds a recipient to the workspace, or changes one.
type RecipientForm struct {
	Frame
	// Stored is zero for a new one.
	Stored  models.Recipient
	Webhook bool
	// Name, Connection, To and Events are as they are stored, or were typed. A webhook's address is never sent back.
	Name, Connection, To string
	Events               []string
	Connections          []connect.Need
	Error                string
}

func (RecipientForm) template() string { return "recipient" }

// Choices are the names of the connections that can carry the recipient's notices.
func (r RecipientForm) Choices() (names []string) {
	for _, c := range r.Connections {
		if (c.Type == connect.HTTP) == r.Webhook {
			names = append(names, c.Name)
		}
	}
	return names
}

// EventChoice is one of the form's tick boxes.
type EventChoice struct {
	Event   status.Event
	Meaning string
	Ticked  bool
}

// EventChoices lists every event.
func (r RecipientForm) EventChoices() (choices []EventChoice) {
	meanings := map[status.Event]string{
		status.EventFailed:            "A run failed",
		status.EventPartial:           "Some records failed",
		status.EventCycleStopped:      "A cycle stopped",
		status.EventStalled:           "A run holds up the next",
		status.EventSlotMissed:        "A scheduled run was missed",
		status.EventRetryScheduled:    "Three retries in a row",
		status.EventSpendLimit:        "A spend limit is reached",
		status.EventApprovalRequested: "An approval is requested",
		status.EventPaused:            "Too many records paused a run",
		status.EventRecovered:         "A process has recovered",
	}
	for _, event := range status.Events() {
		choices = append(choices, EventChoice{event, meanings[event], slices.Contains(r.Events, string(event))})
	}
	return choices
}

// ConfirmRemoveRecipient says what removing a recipient does.
func ConfirmRemoveRecipient(f Frame, recipient models.Recipient) Confirm {
	effects := []string{"It is no longer told of any process, bar those that name it in their own notify.", "Its notices that have not been delivered are dropped."}
	return Confirm{Frame: f, Headline: "Remove this recipient?", Subject: about(recipient.Label()), Effects: effects, Button: "Remove", Grave: true}
}

// ConfirmRetryNotices says what trying a recipient's undelivered notices again does.
func ConfirmRetryNotices(f Frame, notice models.Notice, undelivered int) Confirm {
	effects := []string{"This tries " + count(undelivered, "undelivered notice") + " now, of all processes.", "The last try ended: " + notice.Error}
	if notice.Error == "" {
		effects = effects[:1]
	}
	return Confirm{Frame: f, Headline: "Try these notices again?", Subject: about(notice.Label), Effects: effects, Button: "Try again"}
}

// ConfirmDropNotices says what dropping a recipient's undelivered notices does.
func ConfirmDropNotices(f Frame, notice models.Notice, undelivered int) Confirm {
	effects := []string{"This gives up " + count(undelivered, "undelivered notice") + ", of all processes.", "The recipient stays on its list, and new notices are tried."}
	return Confirm{Frame: f, Headline: "Drop these notices?", Subject: about(notice.Label), Effects: effects, Button: "Drop notices", Grave: true}
}

// about is the subject of a Confirm that concerns no process.
func about(label string) models.Process { return models.Process{Title: label} }
