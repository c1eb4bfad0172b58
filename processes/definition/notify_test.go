package definition

import (
	"fmt"
	"strings"
	"testing"
)

func TestNotifyIsReadAsPeopleWriteItOrRefusedWithTheCause(t *testing.T) {
	for recipient, want := range map[string]string{
		`{events: [Failed, partial, failed], connection: mail, to: ["Ops <ops@example.com>; b@example.com", OPS@example.com]}`: "[{[failed partial] mail [ops@example.com b@example.com] }]",

		`{events: stalled, connection: mail, to: ops@example.com}`: "[{[stalled] mail [ops@example.com] }]",
		`{connection: chat, url: /alerts}`:                         "[{[] chat [] /alerts}]",
		`{events: [faild], connection: chat}`:                      `line 3, column 10: unknown event "faild"; did you mean "failed"?`,
		`{events: [], connection: chat}`:                           `"events" must not be empty`,
		`{events: [failed]}`:                                       `a recipient needs "to" and "connection"`,
		`{to: [ops@example.com]}`:                                  `e-mail needs a "connection"`,
		`{connection: mail, to: []}`:                               `"to" must name an e-mail address`,
		`{connection: mail, to: null}`:                             `"to" must not be empty`,
		`{connection: mail, to: {a: b}}`:                           `a list of texts`,
		`{connection: mail, to: [ops]}`:                            `"ops" is not an e-mail address`,
		`{connection: mail, to: ["{{ vars.ops }}"]}`:               `cannot hold {{`,
		`{connection: mail, to: [a@example.com], url: /x}`:         `not both`,
		`{url: hooks.example.com/x}`:                               `must start with http`,
	} {
		process, err := Parse([]byte("name: a\nsteps: [{id: a, log: b}]\nnotify: [" + recipient + "]"))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(process.Notify)
			if needs := process.Needs(); needs != nil {
				t.Errorf("%s: a run needs %v", recipient, needs)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", recipient, got, want)
		}
	}
}
