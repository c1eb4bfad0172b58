package expression

import (
	"slices"
	"strings"
	"testing"
)

// spelt marks an optional name with ?, and a guarded one with ~.
func spelt(references []Reference) string {
	var names []string
	for _, r := range references {
		if r.Name != "" {
			names = append(names, r.Root+"."+r.Name+map[bool]string{true: "?"}[r.Optional]+map[bool]string{true: "~"}[r.Guarded])
		}
	}
	return strings.Join(names, " ")
}

func TestAnExpressionTellsTheStepsAndVariablesThatItNames(t *testing.T) {
	for source, want := range map[string]string{
		`steps.a.body.vars.x + steps["b-c"].n * vars.fee`:     "steps.a steps.b-c vars.fee",
		`[steps.a?.x, steps?.b.x, steps.c.x?.y]`:              "steps.a? steps.b? steps.c",
		`steps.a.x.y ?? steps.b.x ?? vars.c`:                  "steps.a? steps.b? vars.c~",
		`len(steps.a.rows) ?? 0`:                              "steps.a",
		`"a" in steps && steps.a.x > get(vars, "b")`:          "steps.a? steps.a~ vars.b?~",
		`steps.a.ok ? steps.b.x : vars.c`:                     "steps.a steps.b~ vars.c~",
		`steps[record.which].x + record.steps.a`:              "",
		`let steps = record; steps.a`:                         "",
		`sum(records, .steps.a.n) + records[0].steps.b.n`:     "records.a records.b",
		`map(record.recipes, .steps.first + steps.a.rows[0])`: "steps.a",
	} {
		e, err := Compile(source)
		if got := spelt(e.References()); err != nil || got != want {
			t.Errorf("%s: got %q, %v, want %q", source, got, err, want)
		}
	}
}

func TestReferencesComeThroughTemplatesAndTrees(t *testing.T) {
	template, _ := ParseTemplate("{{ steps.a.x }} and {{ steps.a.y }}, {{ vars.b }}")
	computed, _ := Compile("steps.c")
	tree := Fields{{Name: "list", Value: List([]Tree{Literal(nil), template.Tree()})}, {Name: "more", Value: Computed(computed).Tree()}}.Tree()
	if got := spelt(tree.References()); got != "steps.a vars.b steps.c" {
		t.Errorf("got %q", got)
	}
}

func TestAConditionImpliesEachOfItsTerms(t *testing.T) {
	term, _ := Compile(`record.kind == "a"`)
	for source, want := range map[string]bool{
		`record.kind=='a'`: true, `record.n > 1 and record.kind == "a" && (record.x || record.y)`: true, `record.kind == "A"`: false,
		`record.x || record.y && record.kind == "a"`: false, `record.x ? true : record.y && record.kind == "a"`: false,
		`not (record.x && record.kind == "a")`: false,
	} {
		e, _ := Compile(source)
		if got := slices.Contains(e.Terms(), term.Terms()[0]); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
