package builder

import (
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/configs/examples"
	"github.com/baton/baton/processes/definition"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shown is what a browser sends for controls that were left alone.
func shown(form url.Values, controls []Control) url.Values {
	for _, c := range controls {
		name := c.Path.String()
		form.Set(name, c.Text)
		for _, row := range append(c.Rows, Row{}) {
			form.Add(name+":name", row.Name)
			form.Add(name+":value", strings.ReplaceAll(row.Text, "\n", "\r\n"))
		}
		shown(form, c.Controls)
	}
	return form
}

func fill(f File, at string, typed url.Values) (File, []Problem) {
	tile := f.Tile(at)
	form := shown(url.Values{}, tile.Form())
	for name, values := range typed {
		form[at+"."+name] = values
	}
	f, refused, err := f.Fill(tile, form)
	return must(f, err), refused
}

func TestAFormThatIsLeftAloneChangesNothing(t *testing.T) {
	texts := []string{`{name: a, on_failure: b, notify: [{events: [partial, failed], to: a}], steps: [{id: a, wait: 30s, retry: {}, changes: False}, {id: b, command: {args: [a, "", " b\r\n"], stdin: [.5]}}, {id: c, sett: 1}]}`}
	for _, name := range must(fs.Glob(examples.Files, "*.yaml")) {
		texts = append(texts, string(must(examples.Files.ReadFile(name))))
	}
	for _, text := range texts {
		f := must(Open(text))
		for _, tile := range f.Tiles() {
			if got, refused := fill(f, tile.At, nil); got.Text != text || refused != nil {
				t.Errorf("%s: %v\n%s", tile.At, refused, got.Text)
			}
		}
	}
}

func TestWhatIsTypedIsWrittenAsItsFieldReadsIt(t *testing.T) {
	for _, c := range []struct {
		step  string
		typed url.Values
		want  string
	}{
		{"set: {}", url.Values{"set:name": {"a", "b", "c", "d", "e"}, "set:value": {"12.50", "004210", `"12"`, `{"k":[1, true]}`, "[URGENT]"}},
			`set: {a: 12.50, b: "004210", c: "12", d: {k: [1, true]}, e: "[URGENT]"}`},
		{"log: x", url.Values{"log": {""}}, `log: ""`},
		{"log: x", url.Values{"title": {" 12 "}, "cost": {"0.02"}, "retry": {"true"}}, `title: "12", retry: {}, cost: 0.02, log: x`},
		{"log: x, retry: {attempts: 2}", url.Values{"retry": {""}}, "log: x"},
		{"wait: 30s", url.Values{"wait.for": {"2h"}}, "wait: 2h"},
		{"run_process: child", url.Values{"run_process.allow_partial": {"true"}}, "run_process: {process: child, allow_partial: true}"},
		{"http: {url: /a}", url.Values{"http.method": {"POST"}, "http.ok:value": {"404", ""}, "http.json": {"{{ record }}"}}, `http: {method: POST, url: /a, json: "{{ record }}", ok: 404}`},
		{"email: {to: a}", url.Values{"email.to:value": {"a", "b", ""}}, "email: {to: [a, b]}"},
	} {
		got, refused := fill(must(Open("steps: [{id: a, "+c.step+"}]")), "steps.0", c.typed)
		if want := "steps: [{id: a, " + c.want + "}]"; got.Text != want || refused != nil {
			t.Errorf("got  %s %v\nwant %s", got.Text, refused, want)
		}
	}
}

func TestWhatAFileCannotHoldIsRefusedAndTheRestIsWritten(t *testing.T) {
	f := must(Open("steps: [{id: a, set: {x: 1}}, {id: b, log: hi}]"))
	for _, id := range []string{"b", "", "two words"} {
		got, refused := fill(f, "steps.0", url.Values{"id": {id}, "title": {"T"}, "set:name": {"x", "x"}, "set:value": {"1", "2"}})
		if len(refused) != 2 || got.Text != "steps: [{id: a, title: T, set: {x: 1}}, {id: b, log: hi}]" {
			t.Errorf("id %q: %v in %s", id, refused, got.Text)
		}
	}
}

func TestRenamingAStepTakesItsReferencesAlong(t *testing.T) {
	const file = `variables: {v: "{{ steps.fee }}"}
steps:
  - {id: ID, set: {total: 1}}
  - id: note # steps.fee
    title: steps.fee
    if: STEP.total > steps.fee2.total && record.steps.fee != "steps.fee" && vars.list[STEP.total] && mysteps.fee
    log: "steps.fee is {{STEP.total}} or {{ OPTIONAL.total ?? '}} steps.fee' }}"
after:
  - {id: sum, set: {all: ["{{ sum(records, .STEP.total) + records[0].STEP.total }}"]}}
`
	with := func(id, step, optional string) string {
		return strings.NewReplacer("ID", id, "STEP", step, "OPTIONAL", optional).Replace(file)
	}
	got, _ := fill(must(Open(with("fee", "steps.fee", "steps?.fee"))), "steps.0", url.Values{"id": {"late-fee"}})
	if want := must(Open(with("late-fee", `steps['late-fee']`, `steps?.['late-fee']`))); !got.Root.Equal(want.Root) {
		t.Errorf("got\n%s", got.Text)
	}
	if got, _ = fill(got, "steps.0", url.Values{"id": {"charge"}}); got.Text != with("charge", "steps.charge", "steps?.charge") {
		t.Errorf("got\n%s", got.Text)
	}
}

func TestStepsAreAddedCopiedMovedAndDeleted(t *testing.T) {
	f := must(Open("name: a\nsteps:\n  # first\n  - id: one\n    log: \"{{ steps.set.x }}\"\n"))
	f = must(must(f.Add("steps.1", "set")).SetSource("rows"))
	f = must(f.Duplicate(f.Tile("steps.0")))
	f, at, err := f.MoveTo(f.Tile("steps.0"), "after.0")
	f = must(must(f, err).Toggle(f.Tile(at)))
	f = must(f.Delete(f.Tile("steps.0")))
	if want := "name: a\nsource:\n  rows: []\nsteps:\n  - id: set_2\n    set: {}\nafter:\n  # first\n  - id: one\n    disabled: true\n    log: \"{{ steps.set.x }}\"\n"; f.Text != want {
		t.Errorf("got\n%s", f.Text)
	}
}

func TestEveryKindCanBeAddedAndItsProblemsLandOnIt(t *testing.T) {
	start := must(Open("name: a\nsteps: [{id: first, log: hi}]\n"))
	for _, kind := range start.Tile("steps.0").Spec.Kinds {
		f := must(start.Add("after.0", kind.Name))
		_, err := definition.Parse([]byte(f.Text))
		for _, problem := range f.Locate(definition.ProblemsOf(err)) {
			if !problem.Path.Within(definition.Path{"after", "0", kind.Name}) {
				t.Errorf("%s: %v", kind.Name, problem)
			}
		}
	}
}

func TestExpressionsAreWorkedOutOnTheSampleAsItIsShown(t *testing.T) {
	f := must(Open(`variables: {fee: 2}
steps:
  - {id: login, secret: true, http: {url: /a}}
  - {id: unrun, http: {url: /b}}
  - {id: charge, set: {total: "{{ record['net revenue'] * vars.fee }}"}}
  - {id: here, set: {a: "{{ steps.charge.total }}", b: "{{ record.revenue }}", c: "{{ steps.login.body }}", d: "{{ steps.unrun.body }}", e: "{{ steps.later }}", f: plain}}
  - {id: later, log: hi}`))
	tile := f.Tile("steps.3")
	outlook := f.Outlook(tile, Sample{Taken: true, Record: dataOf(must(definition.Read([]byte("net revenue: 1.25")))), Outputs: map[string]any{"later": 1}}, time.Now)
	results := outlook.Results(tile.Form()[0])
	if len(results) != 3 || results[0] != (Result{Name: "a", Value: "2.5"}) || !strings.Contains(results[1].Error, "net revenue") || results[2].Name != "e" || results[2].Error == "" {
		t.Errorf("got %+v", results)
	}
	want := []Suggestion{{`record['net revenue']`, "1.25"}, {"steps.charge.total", "2.5"}, {"steps.unrun", ""}, {"steps.login", `"***"`}, {"vars.fee", "2"}}
	if got := outlook.Suggestions(); !slices.Equal(got[:len(want)], want) {
		t.Errorf("got %v", got)
	}
}
