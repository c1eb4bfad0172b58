package expression

import (
	"errors"
	"strings"
	"testing"
)

func TestNamesMatchInAnyLetterCase(t *testing.T) {
	checkValues(t, `
		[record.Amount, record.ADDRESS?.City, record["NAME"], record[upper("ref")], record.Amount ?? 0] => [19.90,"Town","Café 12","004210",19.90]
		["Amount" in record, "Amount" not in record, get(record, "Amount"), map(record.lines, .K)] => [true,false,19.90,["b","a","b"]]
		[{"content-type": 1}["Content-Type"], {"ÄRGER": 2}.ärger, {a: 1, A: 2}.A, {a: nil, A: 2}.a] => [1,2,2,null]`)
	checkErrors(t, `
		{Net: 1, NET: 2}.net => has both "NET" and "Net", so "net" could be either
		{Net: 1, NET: 2}.net ?? 0 => has both`, evaluating(t))
}

func TestComputedKeysMatchExactly(t *testing.T) {
	checkValues(t, `let ids = {aB1: 1}; let id = "Ab1"; [ids[id] ?? 0, id in ids, get(ids, id)] => [0,false,null]`)
}

func TestStepWithoutOutputIsRecognisable(t *testing.T) {
	s := &Scope{Steps: map[string]any{"lookup": map[string]any{}}}
	for source, want := range map[string]string{
		"steps.charge.total": "charge", `upper(steps["Lookup"])`: "Lookup", "map([1], steps.charge)": "charge",
		"steps.lookup.body": "", "let steps = {}; steps.charge": "",
	} {
		_, err := evaluate(source, s)
		if missing, _ := errors.AsType[MissingStep](err); err == nil || missing.ID != want {
			t.Errorf("%s: got %v, want the missing step %q", source, err, want)
		}
	}
	_, err := evaluate("steps.lokup", s)
	for _, want := range []string{`step "lokup" has no output here (these have: lookup): it was skipped`, `did you mean "lookup"?`} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestSomeNamesAreOnlyGivenInPlaces(t *testing.T) {
	checkErrors(t, `
		item.id => only a step with for_each can read item
		len(records) => only the steps under after can read records
		status => only the columns of an export can read status
		error ?? "" => only the columns of an export can read error`, evaluating(t))

	tooMany := errors.New("too many records")
	s := sampleScope(t)
	s.Given = map[string]func() (any, error){
		"item":    func() (any, error) { return map[string]any{"id": "a"}, nil },
		"status":  func() (any, error) { return "failed", nil },
		"error":   func() (any, error) { return nil, nil },
		"records": func() (any, error) { return nil, tooMany },
	}
	if v, err := evaluate(`[item.id, status, error ?? "none", (let item = 1; item), true || len(records) > 0]`, s); Text(v) != `["a","failed","none",1,true]` {
		t.Errorf("got %s, %v", Text(v), err)
	}
	if _, err := evaluate("records ?? []", s); !errors.Is(err, tooMany) {
		t.Errorf("got %v, want %v", err, tooMany)
	}
}

func TestReadsTellsRootsFromLocalNames(t *testing.T) {
	for source, want := range map[string]bool{"item.id": true, "map([1], # + item)": true, "record.item": false, "let item = 1; item": false} {
		if e, err := Compile(source); err != nil || e.Reads("item") != want {
			t.Errorf("%s reads item: got %v, %v", source, !want, err)
		}
	}
}
