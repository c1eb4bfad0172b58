package steps_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
	"github.com/baton/baton/processes/tabular"
)

func parseExport(fields string) (steps.Kind, error) {
	p, err := definition.Parse([]byte("name: p\nsteps: [{id: charge, log: hi}]\nafter: [{id: out, export: {" + fields + "}}]"))
	if err != nil {
		return nil, err
	}
	return p.After[0].Kind, nil
}

// exportRun is the end of a run with a completed, a failed and a skipped record.
type exportRun struct {
	*steps.Call
	t      *testing.T
	logged []string
}

func newExportRun(t *testing.T) *exportRun {
	data := func(json string) map[string]any {
		v, _ := expression.Decode([]byte(json))
		return v.(map[string]any)
	}
	r := &exportRun{Call: newCall(t, "2027"), t: t}
	r.Env.FilesDir, r.StepIDs = t.TempDir(), []string{"charge"}
	r.Log = func(message string) { r.logged = append(r.logged, message) }
	r.has(
		steps.Outcome{Input: data(`{"id":"004210","note":"=1+1"}`), Key: "004210", Status: "completed", Steps: data(`{"charge":{"total":-5.50}}`)},
		steps.Outcome{Input: data(`{"id":"A7","Status":"open"}`), Key: "A7", Status: "failed", Error: "refused, twice"},
		steps.Outcome{Input: data(`{"id":9007199254740993}`), Status: "skipped"},
	)
	return r
}

func (r *exportRun) has(outcomes ...steps.Outcome) {
	r.Records = func(yield func(steps.Outcome, error) bool) {
		for _, outcome := range outcomes {
			if !yield(outcome, nil) {
				return
			}
		}
	}
}

func (r *exportRun) export(ctx context.Context, fields string) (string, error) {
	r.t.Helper()
	kind, err := parseExport(fields)
	if err != nil {
		r.t.Fatal(err)
	}
	output, err := kind.Run(ctx, r.Call)
	return expression.Text(output), err
}

func (r *exportRun) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.Env.FilesDir, name))
	return strings.TrimPrefix(string(content), "\ufeff")
}

func TestExportWritesColumnsAndRecordsInOrder(t *testing.T) {
	const columns = `columns: {Ref: "{{ record.id }}", Total: "{{ steps.charge.total }}", Outcome: "{{ status }}: {{ error }}", Year: "{{ vars.base }}"}`
	for _, c := range []struct{ fields, output, name, want string }{
		{
			`path: "out/{{ vars.base }}.CSV", ` + columns, `{"path":"out/2027.CSV","rows":3}`, "out/2027.CSV",
			"Ref,Total,Outcome,Year\n004210,-5.50,completed: ,2027\nA7,,\"failed: refused, twice\",2027\n9007199254740993,,skipped: ,2027\n",
		},
		{
			"path: a.jsonl, statuses: [Failed], " + columns, `{"path":"a.jsonl","rows":1}`, "a.jsonl",
			`{"Ref":"A7","Total":null,"Outcome":"failed: refused, twice","Year":"2027"}` + "\n",
		},
		{
			"path: a.csv, statuses: [completed, failed]", `{"path":"a.csv","rows":2}`, "a.csv",
			"Status,id,note,baton_status,error\n,004210,'=1+1,completed,\nopen,A7,,failed,\"refused, twice\"\n",
		},
		{
			`path: a.tsv, columns: {a: "{{ steps.charge.total ?? 0 }}", b: 1}`, `{"path":"a.tsv","rows":3}`, "a.tsv",
			"a\tb\n-5.50\t1\n0\t1\n0\t1\n",
		},
	} {
		r := newExportRun(t)
		if output, err := r.export(t.Context(), c.fields); err != nil || output != c.output || r.file(c.name) != c.want || r.logged != nil {
			t.Errorf("%s: gave %s, %v, logged %q and wrote\n%s", c.fields, output, err, r.logged, r.file(c.name))
		}
		if r.Scope.Given != nil || r.Scope.Steps != nil {
			t.Errorf("%s changed the scope of the steps that follow", c.fields)
		}
	}
}

func TestExportOfAWorkbookReadsBack(t *testing.T) {
	r, got := newExportRun(t), ""
	_, err := r.export(t.Context(), `path: a.xlsx, statuses: [completed], columns: {id: "{{ record.id }}", note: "{{ record.note }}", total: "{{ steps.charge.total }}"}`)
	file := strings.NewReader(r.file("a.xlsx"))
	err = errors.Join(err, tabular.Read(t.Context(), "a.xlsx", "xlsx", io.NewSectionReader(file, 0, file.Size()), tabular.Options{}, func(record []byte) error {
		got += string(record)
		return nil
	}))
	if err != nil || got != `{"id":"004210","note":"=1+1","total":-5.5}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestExportOfNoRecordsOrPlainValues(t *testing.T) {
	r := newExportRun(t)
	r.has(steps.Outcome{Input: "A7", Status: "completed"})
	if _, err := r.export(t.Context(), "path: a.csv"); err != nil || r.file("a.csv") != "record,status,error\nA7,completed,\n" {
		t.Errorf("wrote %q, %v", r.file("a.csv"), err)
	}
	output, err := r.export(t.Context(), `path: a.csv, statuses: [failed], columns: {id: "{{ record }}"}`)
	if err != nil || output != `{"path":"a.csv","rows":0}` || r.file("a.csv") != "id\n" {
		t.Errorf("gave %s, %v and wrote %q", output, err, r.file("a.csv"))
	}
}

func TestExportListsRecordsThatWentWrongOrHoldSecrets(t *testing.T) {
	r := newExportRun(t)
	good := map[string]any{"amount": "12"}
	r.has(
		steps.Outcome{Input: map[string]any{}, Status: "failed"},
		steps.Outcome{Input: map[string]any{"amount": "n/a"}, Status: "skipped"},
		steps.Outcome{Input: good, Status: "completed", Steps: map[string]any{"charge": "***"}},
		steps.Outcome{Input: good, Status: "completed", Steps: map[string]any{"charge": map[string]any{"error": "refused"}}},
	)
	const columns = `columns: {s: "{{ status }}", amount: "{{ number(record.amount) }}", id: "{{ steps.charge.body.id }}"}`
	for statuses, want := range map[string]string{
		"[failed, skipped, completed]": "failed,,\nskipped,,\ncompleted,12,***\ncompleted,12,\n",
		"failed":                       "failed,,\n",
	} {
		if _, err := r.export(t.Context(), "path: a.csv, statuses: "+statuses+", "+columns); err != nil || r.file("a.csv") != "s,amount,id\n"+want {
			t.Errorf("%s: wrote %q, %v", statuses, r.file("a.csv"), err)
		}
	}
}

func TestExportRefusesAMisspeltStep(t *testing.T) {
	r := newExportRun(t)
	if _, err := r.export(t.Context(), `path: a.csv, columns: {a: 1, total: "{{ steps.chrage.total }}"}`); !strings.Contains(fmt.Sprint(err), `step "chrage"; did you mean "charge"`) {
		t.Errorf("got %v", err)
	}
}

func TestFailedExportLeavesTheOldFile(t *testing.T) {
	r := newExportRun(t)
	if err := os.WriteFile(filepath.Join(r.Env.FilesDir, "a.csv"), []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	fails := func(ctx context.Context, fields, want string) {
		t.Helper()
		_, err := r.export(ctx, fields)
		left, _ := os.ReadDir(r.Env.FilesDir)
		if err == nil || !strings.Contains(err.Error(), want) || r.file("a.csv") != "old" || len(left) != 1 {
			t.Errorf("%s: got %v, want %s; left %v", fields, err, want, left)
		}
	}
	fails(t.Context(), `path: a.csv, columns: {sum: "{{ steps.charge.totl }}"}`, `record 1 (key 004210): column "sum": steps.charge.totl`)
	fails(t.Context(), `path: a.csv, statuses: [failed], columns: {ref: "{{ record.ref }}"}`, `record 2 (key A7): column "ref"`)
	fails(t.Context(), `path: "a.{{ vars.base }}"`, "must end in one of .csv")
	fails(t.Context(), `path: ../a.csv`, "files folder")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	fails(cancelled, "path: a.csv, columns: {a: 1}", "canceled")
	r.Records = func(yield func(steps.Outcome, error) bool) {
		_ = yield(steps.Outcome{}, nil) && yield(steps.Outcome{}, errors.New("the store is away"))
	}
	fails(t.Context(), "path: a.csv, columns: {a: 1}", "the store is away")
}

func TestMistakenExportIsRefusedBeforeTheRun(t *testing.T) {
	for fields, want := range map[string]string{
		"path: a.xls":                     "must end in one of .csv, .tsv, .xlsx, .jsonl",
		`path: "{{ run.id }}.txt"`:        "must end in",
		"path: out":                       "must end in",
		"columns: {a: 1}":                 `needs "path"`,
		"path: a.csv, statuses: [broken]": "one of completed, failed, skipped",
	} {
		if _, err := parseExport(fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}
