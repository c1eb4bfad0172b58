package steps_test

import (
	"errors"
	"testing"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

func parseStep(t testing.TB, yaml string) steps.Kind {
	t.Helper()
	p, err := definition.Parse([]byte("name: p\nsteps:\n  - id: a\n    " + yaml))
	if err != nil {
		t.Fatal(err)
	}
	return p.Steps[0].Kind
}

func newCall(t testing.TB, base string) *steps.Call {
	t.Helper()
	record, _ := expression.Decode([]byte(`{"id":9007199254740993,"amount":0.1,"note":"a\"\r\nb","none":null}`))
	env := connect.NewEnv()
	t.Cleanup(env.Close)
	return &steps.Call{Env: env, Scope: &expression.Scope{Record: record, Vars: map[string]any{"base": base}}}
}

func TestSetGivesPlainData(t *testing.T) {
	output, err := parseStep(t, `set: {sum: "{{ record.amount + 0.2 }}", at: "{{ date('2027-01-31') }}"}`).Run(t.Context(), newCall(t, ""))
	values, _ := output.(map[string]any)
	if err != nil || expression.Text(values["sum"]) != "0.3" || values["at"] != "2027-01-31T00:00:00Z" {
		t.Errorf("got %v, %v", output, err)
	}
}

func TestFilterTellsFalseFromBroken(t *testing.T) {
	for condition, want := range map[string][2]bool{"record.amount > 0": {false, false}, "record.amount > 1": {true, true}, "record.nope": {true, false}} {
		_, err := parseStep(t, "filter: "+condition).Run(t.Context(), newCall(t, ""))
		if got := [2]bool{err != nil, errors.Is(err, steps.ErrFiltered)}; got != want {
			t.Errorf("%s: got %v", condition, err)
		}
	}
}

func TestLogAndFailRenderTheirMessage(t *testing.T) {
	call, logged := newCall(t, ""), ""
	call.Log = func(message string) { logged = message }
	if _, err := parseStep(t, "log: Paid {{ record.amount }}").Run(t.Context(), call); err != nil || logged != "Paid 0.1" {
		t.Errorf("logged %q, %v", logged, err)
	}
	if _, err := parseStep(t, "fail: Only {{ record.amount }}").Run(t.Context(), call); err == nil || err.Error() != "Only 0.1" {
		t.Errorf("got %v", err)
	}
}
