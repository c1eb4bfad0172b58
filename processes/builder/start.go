package builder

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/baton/baton/processes/definition"
)

// Blank is the draft of a process that has no steps yet, since a draft must be sound. Its sketch leaves the step out.
const Blank = "name: blank\nsteps:\n  - id: unfinished\n    fail: This process has no steps yet\n"

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// NameFor makes a process's name of its title; it is empty if the title has no Latin letter or digit.
func NameFor(title string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(strings.ReplaceAll(strings.ToLower(title), "ß", "ss")))
	name := strings.Trim(notInName.ReplaceAllString(plain, "-"), "-")
	return strings.TrimRight(name[:min(len(name), 64)], "-")
}

// Start returns a file, such as a recipe, under a name and a title of its own.
func Start(text, name, title string) (File, error) {
	f, err := Open(text)
	if err != nil {
		return f, err
	}
	root := with(f.Root, f.Spec, "name", &definition.Value{Text: name})
	return f.edited(f.Put(nil, with(root, f.Spec, "title", &definition.Value{Text: title})))
}
