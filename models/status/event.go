package status

// Event is something that people are told of.
type Event string

// The events. EventPaused is a run that expect has paused; EventRetryScheduled is raised from the third in a row.
const (
	EventFailed            Event = "failed"
	EventPartial           Event = "partial"
	EventCycleStopped      Event = "cycle_stopped"
	EventStalled           Event = "stalled"
	EventSlotMissed        Event = "slot_missed"
	EventRetryScheduled    Event = "retry_scheduled"
	EventSpendLimit        Event = "spend_limit"
	EventApprovalRequested Event = "approval_requested"
	EventPaused            Event = "paused"
	EventRecovered         Event = "recovered"
)

// Events lists every event.
func Events() []Event {
	return []Event{
		EventFailed, EventPartial, EventCycleStopped, EventStalled, EventSlotMissed, EventRetryScheduled,
		EventSpendLimit, EventApprovalRequested, EventPaused, EventRecovered,
	}
}

// Notice is where the delivery of a notice stands.
type Notice string

// A notice's statuses. A failed one was tried for days; a dropped one is no longer wanted.
const (
	NoticePending Notice = "pending"
	NoticeSent    Notice = "sent"
	NoticeFailed  Notice = "failed"
	NoticeDropped Notice = "dropped"
)

// Notices lists every notice status.
func Notices() []Notice { return []Notice{NoticePending, NoticeSent, NoticeFailed, NoticeDropped} }
