package definition

import (
	"strings"
	"testing"
)

const pastedStart = "name: p\nsteps:\n  - {id: a, log: hi}\n"

func TestPastedCharactersAreNamed(t *testing.T) {
	const space, curly = "a non-breaking or other special space (U+00A0)", "curly quotes do not quote"
	for rest, want := range map[string]string{
		"title:\u00a0Reminders\nconcurrency: 2":      "line 4, column 1: " + space,
		"title\u00a0: Reminders":                     "line 4, column 1: " + space,
		"variables:\n  a: 1\n  \u00a0b: 2":           "line 6, column 3: " + space,
		"variables:\n\u00a0\u00a0a: 1":               "line 5, column 1: " + space,
		"variables:\n  fee: 1.2\u00a0":               "line 5, column 8: " + space,
		"variables:\n  fee: \u00a01.2":               space,
		"variables:\n  to: ops\u00a0# the team":      space,
		"variables:\n  to:\n    -\u00a0ops":          space,
		"variables: {a: 1,\u00a0b: 2}":               space,
		"variables: {a:\u00a01}":                     space,
		"title: \"x\"\u00a0\nconcurrency: 2":         space,
		"\u00a0\ntitle: x":                           space,
		"description: |\n\u00a0\u00a0text\ntitle: x": space,
		"variables:\n  a\u200b: 1":                   "an invisible character (U+200B)",
		"\ufefftitle: x":                             "an invisible character (U+FEFF)",
		"title: “Reminders”":                         "line 4, column 8: " + curly,
		"title: „Mahnungen“":                         curly,
		"title: ‘it’s due’":                          curly,
		"title: “Note: due”":                         curly,
		"title: “Reminders\"":                        curly,
		"title: \"Reminders”\ndescription: \"x\"":    curly,
		"title: \"Reminders”":                        curly,
		"variables: {a: [“x, y”]}":                   curly,
		"  - id: b\n    log: “{{ record.id }}”":      curly,
		"  - id: b\n    filter: record.a == “paid”":  "it has a curly quote",
		"```": "remove the ``` lines",
	} {
		if _, err := Parse([]byte(pastedStart + rest + "\n")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", rest, err, want)
		}
	}
}

func TestTypographyInsideTextIsKept(t *testing.T) {
	for written, want := range map[string]string{
		"“Overdue” reminders":       "“Overdue” reminders",
		"Say “hello”":               "Say “hello”",
		"’s-Hertogenbosch":          "’s-Hertogenbosch",
		"100\u00a0€ or more":        "100\u00a0€ or more",
		`"“Reminders”"`:             "“Reminders”",
		"'\u00a0a:\u00a0b'":         "\u00a0a:\u00a0b",
		"|-\n  \u00a0“a”\n  “b”":    "\u00a0“a”\n“b”",
		"x # “a”\u00a0":             "x",
		"Artist 👩\u200d🎨":           "Artist 👩\u200d🎨",
		"\"She said\n  “yes”\n  \"": "She said “yes” ",
	} {
		if p, err := Parse([]byte(pastedStart + "title: " + written + "\n")); err != nil || p.Title != want {
			t.Errorf("%q: got %+v, %v; want %q", written, p, err, want)
		}
	}
}
