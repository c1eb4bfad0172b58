package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/baton/baton/configs/examples"
	"github.com/baton/baton/processes/definition"
)

const awkward = `%YAML 1.2
---
# c1
name:   "caf\u00e9 \"x\""   # c2
variables: &vars {fee: 1.2 , note: 'it''s', none: , deep: [1, [2, 3], {}]}
defaults: &defaults
    retry: &retry   # c3
        attempts: 3
    timeout: 10s
steps:
-   id: a # c4
    <<: *defaults
    log: >-   # c5
        folded
        text

# c6
- {id: b, retry: *retry, set: *vars}
-
  id: c
  code: !!str 12
  blank:
  text: |
    one # no comment

    two
  # c7
  plain: goes on
    over lines
  nest:
  - - 1
    - 2 # c8
after: [
  # c9
  {id: d, log: x}, # c10
  {id: e, <<: [*retry, *vars], log: "y"} # c11
]
before: []`

var texts = []string{
	"word", "two words", "", " padded ", "004210", "12", "true", "null", "no", "a: b", "a #b", "#", "- x", "{{ record.id }}", "x {{ a }}, y", `say "hi"`,
	"it's", `back\slash`, "one\ntwo", "one\n\n  two\n", "\nlead", "trail\n\n", "tab\there", "Größe", "😀", "“curly”", "no\u00a0break", "*star", "&and", "!bang",
	"[a]", "%", "@", "|", ">", "?", "a,b", "https://example.com/a?b=1#c", "---", "<<", "bell\a", "30s", "a\r\nb", "x\n# y\nz",
}

func randomValue(r *rand.Rand, depth int) *definition.Value {
	switch n := r.IntN(10); {
	case n < 2:
		return &definition.Value{Shape: definition.Literal, Text: []string{"1", "1.10", "9007199254740993", "true", "null"}[r.IntN(5)]}
	case n < 7 || depth > 1:
		return &definition.Value{Text: texts[r.IntN(len(texts))]}
	}
	v := &definition.Value{Shape: definition.List + definition.Shape(r.IntN(2))}
	for i := range r.IntN(3) {
		v.Parts = append(v.Parts, randomValue(r, depth+1).Named("k"+strconv.Itoa(i)))
	}
	return v
}

func pathsIn(v *definition.Value, at definition.Path) (paths []definition.Path) {
	for i, part := range v.Parts {
		name := part.Name
		if v.Shape == definition.List {
			name = strconv.Itoa(i)
		}
		paths = append(append(paths, at.To(name)), pathsIn(part, at.To(name))...)
	}
	return paths
}

// randomEdit says what it did, and returns the edited file and what that should hold.
func randomEdit(r *rand.Rand, d *Document) (about string, got *Document, want *definition.Value, err error) {
	paths := pathsIn(d.Root, nil)
	at := paths[r.IntN(len(paths))]
	old, parent, value := d.Root.At(at...), d.Root.At(at[:len(at)-1]...), randomValue(r, 0)
	switch n := r.IntN(6); {
	case n == 0 && len(d.Root.Parts) > 2:
		about, value = "remove", nil
	case n == 1 && old.Shape == definition.Object:
		about, at = "add", at.To(texts[r.IntN(len(texts))])
	case n == 2 && old.Shape == definition.List:
		about, value = "insert", inserted(old, r.IntN(len(old.Parts)+1), value)
	case n >= 4 && parent.Shape == definition.List && len(at) == 2:
		list := definition.Path{[]string{at[0], "steps", "after", "before"}[r.IntN(4)]}
		if target := d.Root.At(list...); !target.Is(definition.List) {
			list = at[:1]
		}
		index := r.IntN(len(d.Root.At(list...).Parts) + 1)
		// A marker stands in for the item while the wanted file is worked out.
		marker := &definition.Value{Text: "marker"}
		want = d.Root.With(at, marker)
		want = want.With(list, inserted(want.At(list...), index, old))
		if at := (definition.Path{at[0], strconv.Itoa(slices.Index(want.At(at[0]).Parts, marker))}); n == 4 {
			want = want.With(at, old)
		} else {
			want = want.With(at, nil)
		}
		got, err = d.transfer(at, list, index, n == 5)
		return fmt.Sprint([]string{"copy", "move"}[n-4], " ", at, " to ", list, index), got, want, err
	default:
		about = "set"
	}
	got, err = d.Put(at, value)
	return fmt.Sprint(about, " ", at, " ", value.JSON()), got, d.Root.With(at, value), err
}

func corpus() map[string]string {
	files := map[string]string{"awkward": awkward}
	for _, name := range must(fs.Glob(examples.Files, "*.yaml")) {
		files[name] = string(must(examples.Files.ReadFile(name)))
	}
	root := must(Open(files["invoice-reminders.yaml"])).Root
	var spread bytes.Buffer
	_ = json.Indent(&spread, []byte(root.JSON()), "", "\t")
	files["one line.json"], files["spread.json"], files["flow"] = root.JSON(), spread.String(), style{}.flow(root)+" # c"
	return files
}

func TestRandomEditsGiveWhatWasAskedAndKeepTheRest(t *testing.T) {
	for name, text := range corpus() {
		t.Run(name, func(t *testing.T) {
			seeds := uint64(3)
			if name == "awkward" {
				seeds = 60
			}
			for seed := range seeds {
				r, d := rand.New(rand.NewPCG(seed, 6)), must(Open(text))
				for range 6 {
					about, got, want, err := randomEdit(r, d)
					if err != nil {
						t.Fatalf("seed %d: %s: %v\n%s", seed, about, err, d.Text)
					}
					if wrong := judge(about, d, got, want); wrong != "" {
						t.Fatalf("seed %d: %s: %s\n%s\n=== became\n%s", seed, about, wrong, d.Text, got.Text)
					}
					d = got
				}
			}
		})
	}
}

func judge(about string, before, after *Document, want *definition.Value) string {
	if !must(definition.Read([]byte(after.Text))).Equal(want) {
		return "it holds something else"
	}
	if json.Valid([]byte(before.Text)) && !json.Valid([]byte(after.Text)) {
		return "it is no longer JSON"
	}
	verb, _, _ := strings.Cut(about, " ")
	// Only an item that leaves a list takes comments with it.
	if verb != "remove" && verb != "set" || !dropsItem(before.Root, want) {
		for _, comment := range before.commentsIn(span{0, len(before.Text)}) {
			if !strings.Contains(after.Text, comment) {
				return "it lost " + comment
			}
		}
	}
	// With no alias to write out, whatever did not change keeps its text and its order.
	at := 0
	for _, part := range before.top.parts {
		if text := before.Text[part.head:part.end]; before.aliases == nil && part.value.JSON() == want.At(part.value.Name).JSON() && !strings.Contains(about, "["+part.value.Name) && !strings.Contains(about, " "+part.value.Name) {
			i := strings.Index(after.Text[at:], text)
			if i < 0 {
				return "it rewrote or moved " + part.value.Name
			}
			at += i + len(text)
		}
	}
	return ""
}

func dropsItem(before, after *definition.Value) bool {
	return slices.ContainsFunc(pathsIn(before, nil), func(at definition.Path) bool {
		old, now := before.At(at...), after.At(at...)
		return old.Is(definition.List) && now.Is(definition.List) && len(now.Parts) < len(old.Parts)
	})
}

func TestChangingOneValueChangesOneLine(t *testing.T) {
	for name, text := range corpus() {
		d := must(Open(text))
		for _, at := range pathsIn(d.Root, nil) {
			n := d.top.at(at)
			if d.aliases != nil || !n.value.IsSingle() || strings.Contains(text[n.mark:n.end], "\n") {
				continue
			}
			got := must(d.Put(at, &definition.Value{Shape: definition.Literal, Text: "4711"})).Text
			if want := text[:n.start] + "4711" + text[n.end:]; got != want {
				t.Errorf("%s, %s:\n%s", name, at, got)
			}
		}
	}
}
