package notify

import (
	"fmt"
	"testing"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// replay gives a trouble some days, minute by minute, and returns its notices as "minute:count", or "minute:over" for a
// recovery. happens gives the cause of a minute's event, "" for none, or "ok" for a run that succeeds.
func replay(kind status.Event, minutes int, happens func(minute int) string) (notices []string) {
	trouble := models.Trouble{DueAt: models.Never}
	for minute := range minutes {
		now := models.At(time.Date(2027, 1, 4, 0, minute, 0, 0, time.UTC))
		switch cause := happens(minute); {
		case cause == "ok" && trouble.Unresolved && now >= calmAt(trouble):
			notices = append(notices, fmt.Sprint(minute, ":over"))
			resolve(&trouble)
		case cause != "ok" && cause != "":
			fold(&trouble, item{Facts: models.Facts{Kind: kind, At: now, Count: 1, Causes: []string{cause}}}, now)
		}
		if trouble.DueAt <= now {
			notices = append(notices, fmt.Sprint(minute, ":", trouble.Course.Untold))
			told(&trouble, now, []string{"someone"})
		}
	}
	return notices
}

func TestRepeatsAreFoldedAndNewsIsNot(t *testing.T) {
	const day = 24 * 60
	at := func(causes map[int]string) func(int) string { return func(minute int) string { return causes[minute] } }
	for name, c := range map[string]struct {
		kind    status.Event
		minutes int
		happens func(int) string
		want    string
	}{
		"one cause each minute":      {status.EventFailed, 3 * day, func(int) string { return "a" }, "[0:1 5:5 65:60 425:360 1865:1440 3305:1440]"},
		"two causes in turn":         {status.EventFailed, 100, func(m int) string { return fmt.Sprint(m % 2) }, "[0:1 1:1 5:4 65:60]"},
		"a new cause each minute":    {status.EventFailed, 66, func(m int) string { return fmt.Sprint(m) }, "[0:1 1:1 2:1 3:1 4:1 5:1 60:55 61:1 62:1 63:1 64:1 65:1]"},
		"a daily failure":            {status.EventFailed, 3 * day, at(map[int]string{0: "a", day: "a", 2 * day: "a"}), "[0:1 1440:1 2880:1]"},
		"a quiet day starts afresh":  {status.EventFailed, 2 * day, at(map[int]string{0: "a", 1: "a", 6: "a", 1500: "a", 1501: "a"}), "[0:1 5:1 65:1 1500:1 1505:1]"},
		"a process that flaps":       {status.EventFailed, 100, func(m int) string { return []string{"a", "ok"}[m%2] }, "[0:1 1:over 2:1 7:2 67:30]"},
		"a relapse, and calm after":  {status.EventFailed, 20, at(map[int]string{0: "a", 1: "ok", 2: "a", 3: "ok", 7: "ok"}), "[0:1 1:over 2:1 7:over]"},
		"approvals never wait hours": {status.EventApprovalRequested, 60, func(int) string { return "a" }, "[0:1 1:1 6:5 21:15 36:15 51:15]"},
	} {
		if got := fmt.Sprint(replay(c.kind, c.minutes, c.happens)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatNobodyHeardStartsNoPause(t *testing.T) {
	trouble, event := models.Trouble{DueAt: models.Never}, item{Facts: models.Facts{Kind: status.EventFailed, At: 1, Count: 1}}
	fold(&trouble, event, 1)
	told(&trouble, 1, nil)
	if fold(&trouble, event, 2); trouble.DueAt != 2 {
		t.Errorf("a recipient added meanwhile hears of it at %d", trouble.DueAt)
	}
}
