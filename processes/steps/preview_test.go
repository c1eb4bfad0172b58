package steps_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

// dryCall has connections that lead nowhere, and a files folder with terms.txt in it.
func dryCall(t *testing.T) *steps.Call {
	call := newCall(t, "")
	call.Key, call.Scope.Now = "k1", func() time.Time { return time.Date(2027, 1, 31, 9, 0, 0, 0, time.UTC) }
	call.Env.FilesDir, call.Env.AllowCommands = t.TempDir(), true
	call.Env = call.Env.With([]*connect.Connection{
		{Name: "erp", Type: connect.HTTP, BaseURL: "http://erp.invalid/v1", Auth: connect.Auth{Type: connect.OAuth2, TokenURL: "http://erp.invalid/token"}},
		{Name: "db", Type: connect.SQL, Driver: "sqlite", DSN: "a.db"},
		{Name: "mail", Type: connect.SMTP, Host: "mail.invalid", From: "us@example.com"},
	})
	if err := os.WriteFile(filepath.Join(call.Env.FilesDir, "terms.txt"), []byte("Pay."), 0o600); err != nil {
		t.Fatal(err)
	}
	return call
}

func preview(t *testing.T, call *steps.Call, kind steps.Kind) string {
	sent, err := kind.(steps.Previewer).Preview(t.Context(), call)
	if err != nil {
		return "error: " + err.Error()
	}
	return expression.Text(sent)
}

func TestEveryKindThatChangesOrWaitsHasAPreview(t *testing.T) {
	for name, kind := range steps.Kinds() {
		if _, ok := kind.(steps.Previewer); !ok && kind.Effect() != steps.Pure {
			t.Errorf("%s has none", name)
		}
	}
}

func TestAPreviewShowsWhatWouldBeSentAndTouchesNothing(t *testing.T) {
	call := dryCall(t)
	for step, want := range map[string]string{
		`http: {connection: erp, method: PUT, url: "/a/{{ record.id }}", query: {n: a b, api_key: x}, headers: {X-Api-Key: y}, json: {n: "{{ record.amount }}"}}`: `{"body":{"n":0.1},` +
			`"headers":{"authorization":"***","content-type":"application/json","idempotency-key":"k1","user-agent":"Baton","x-api-key":"***"},` +
			`"method":"PUT","url":"http://erp.invalid/v1/a/9007199254740993?n=a%20b&api_key=***"}`,
		`http: {method: POST, url: "http://me:pw@a.invalid", form: {a: {b: 1}}}`: `{"body":"a%5Bb%5D=1",` +
			`"headers":{"authorization":"***","content-type":"application/x-www-form-urlencoded","idempotency-key":"k1","user-agent":"Baton"},"method":"POST","url":"http://a.invalid"}`,
		`sql: {connection: db, query: "DELETE FROM t WHERE id = :id", params: {id: "{{ record.id }}"}}`: `{"connection":"db","params":{"id":9007199254740993},"query":"DELETE FROM t WHERE id = :id"}`,
		`email: {connection: mail, to: a@example.com, bcc: [b@example.com], subject: Hi, text: t, html: "{{ '&' }}", attach: terms.txt}`: `{"attachments":[{"bytes":4,"path":"terms.txt"}],` +
			`"bcc":["b@example.com"],"from":"us@example.com","html":"&amp;","subject":"Hi","text":"t","to":["a@example.com"]}`,
		`command: {args: [touch, "{{ record.amount }}"], stdin: {a: 1}}`:                         `{"args":["touch","0.1"],"stdin":"{\"a\":1}"}`,
		`approval: {message: "Pay {{ record.amount }}?", approvers: a@example.com, expires: 2h}`: `{"approvers":["a@example.com"],"expires":"2h","message":"Pay 0.1?"}`,
		`run_process: {process: c, payload: ["{{ record.amount }}"]}`:                            `{"payload":[0.1],"process":"c"}`,
		`schedule_process: {process: c, at: 1h}`:                                                 `{"at":"2027-01-31T10:00:00Z","payload":null,"process":"c"}`,
		`wait: 1d`:                                                                               `{"until":"2027-02-01T09:00:00Z"}`,
	} {
		if got := preview(t, call, parseStep(t, step)); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", step, got, want)
		}
	}
	if left, _ := os.ReadDir(call.Env.FilesDir); len(left) != 1 {
		t.Errorf("the files folder holds %v", left)
	}
}

func TestAPreviewFailsAsTheStepWould(t *testing.T) {
	for _, step := range []string{
		`http: {connection: erp, method: POST, headers: {X-Note: "{{ record.note }}"}}`,
		`sql: {connection: db, query: "DELETE FROM t WHERE id IN (1, :ids)", params: {ids: [1]}}`,
		`email: {connection: mail, to: "{{ record.none }}", subject: s}`,
		`email: {connection: mail, to: "{{ 'nobody' }}", subject: s}`,
		`email: {connection: mail, to: a@example.com, subject: "{{ record.note }}"}`,
		`email: {connection: mail, to: a@example.com, subject: s, attach: gone.pdf}`,
		`command: {args: [no-such-program]}`,
		`approval: {message: m, approvers: []}`,
		`run_process: {process: c, payload: "{{ record.gone }}"}`,
		`schedule_process: {process: c, at: 1s}`,
		`wait: "{{ record.note }}"`,
	} {
		kind, call := parseStep(t, step), dryCall(t)
		if _, err := kind.Run(t.Context(), call); err == nil || preview(t, call, kind) != "error: "+err.Error() {
			t.Errorf("%s\nthe step:    %v\nits preview: %s", step, err, preview(t, call, kind))
		}
	}
}

func TestAnExportsPreviewWorksOutEveryRowAndShowsTheFirst(t *testing.T) {
	r := newExportRun(t)
	export := func(fields string) string {
		kind, err := parseExport(fields)
		if err != nil {
			t.Fatal(err)
		}
		return preview(t, r.Call, kind)
	}
	want := `{"columns":["Total","Id"],"first_rows":[{"Id":"004210","Total":-5.50},{"Id":"A7","Total":null}],"path":"out/a.xlsx","rows":2}`
	if got := export(`path: out/a.xlsx, statuses: [completed, failed], columns: {Total: "{{ steps.charge.total }}", Id: "{{ record.id }}"}`); got != want {
		t.Errorf("got %s", got)
	}
	if got := export("path: ../a.csv"); !strings.Contains(got, "outside") {
		t.Errorf("got %s", got)
	}
	records := make([]steps.Outcome, 30)
	for i := range records {
		records[i] = steps.Outcome{Input: map[string]any{"id": "x"}, Status: "completed"}
	}
	r.has(records...)
	if got := export("path: a.csv"); strings.Count(got, `"id":"x"`) != 10 || !strings.HasSuffix(got, `"rows":30}`) {
		t.Errorf("got %s", got)
	}
	records[29].Input = map[string]any{}
	if got := export(`path: a.csv, columns: {Id: "{{ record.id }}"}`); !strings.HasPrefix(got, `error: record 30: column "Id"`) {
		t.Errorf("got %s", got)
	}
	if left, _ := os.ReadDir(r.Env.FilesDir); len(left) != 0 {
		t.Errorf("the files folder holds %v", left)
	}
}
