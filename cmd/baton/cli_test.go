package main

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/cmd/internal/services"
	"github.com/baton/baton/configs"
)

type outcome struct {
	status    int
	out, errs string
}

func baton(t *testing.T, args ...string) outcome {
	var out, errs bytes.Buffer
	status := execute(t.Context(), args, console{&out, &errs})
	return outcome{status, out.String(), errs.String()}
}

func (o outcome) expect(t *testing.T, status int, parts ...string) {
	t.Helper()
	if o.status != status {
		t.Errorf("exit status %d, want %d:\n%s%s", o.status, status, o.out, o.errs)
	}
	for _, part := range parts {
		if !strings.Contains(o.out+o.errs, part) {
			t.Errorf("the output lacks %q:\n%s%s", part, o.out, o.errs)
		}
	}
}

func tempFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunExitsWithTheOutcome(t *testing.T) {
	file := tempFile(t, "p.yaml", `
name: sums
schedule: {period_minutes: 5}
key: record.id
steps:
  - {id: say, log: "seen {{ record.id }}"}
  - {id: check, if: record.id > 1, fail: "too high"}
`)
	baton(t, "run", file, "--payload", `[{"id":1}]`).expect(t, 0, "seen 1", "succeeded", "1 completed")
	baton(t, "run", file, "--payload", `[{"id":1},{"id":2}]`).expect(t, 3, "check 2: too high", "partial")
	baton(t, "run", file, "--payload", `{"id":2}`).expect(t, 1, "failed")
	baton(t, "run", file, "--payload", `{id`).expect(t, 2, "not valid JSON")
	baton(t, "run", file+".gone").expect(t, 2, "p.yaml.gone")
	baton(t, "run").expect(t, 2, "file")

	var printed summary
	if err := json.Unmarshal([]byte(baton(t, "run", file, "--json", "--payload", `[{"id":1},{"id":2}]`).out), &printed); err != nil {
		t.Fatal(err)
	}
	if printed.Status != "partial" || printed.Counts.Completed != 1 || len(printed.Failures) != 1 || printed.Failures[0].Key != "2" {
		t.Errorf("the summary is %+v", printed)
	}
}

func TestRunFetchesOverHTTP(t *testing.T) {
	office := backoffice.New(backoffice.Options{})
	server := httptest.NewServer(office)
	defer server.Close()
	file := tempFile(t, "p.yaml", strings.ReplaceAll(reminders(40, 8), "OFFICE", server.URL))
	baton(t, "run", file).expect(t, 0, "40 completed")
	if got := office.Stats().Reminders; got != 40 {
		t.Errorf("%d reminders, want 40", got)
	}
}

func TestCheckNamesEachProblemWhereItStands(t *testing.T) {
	good := tempFile(t, "good.yaml", "name: good\nsteps: [{id: a, log: hi}]\n")
	bad := tempFile(t, "bad.yaml", "name: bad\nschedule:\n  period_minuts: 5\nsteps: [{id: a, log: hi}]\n")
	baton(t, "check", good).expect(t, 0, "good.yaml: ok")
	baton(t, "check", bad, good).expect(t, 2, "bad.yaml:3:3:", `"period_minutes"`, "good.yaml: ok")
}

func TestSettingsThatCannotWorkGetOneClearLine(t *testing.T) {
	closed, err := services.FreeAddr()
	if err != nil {
		t.Fatal(err)
	}
	const key = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
	dsn, redis := "--mysql-dsn=root:hunter2@tcp("+closed+")/baton", "--redis-url=redis://"+closed
	for want, args := range map[string][]string{
		"BATON_REDIS_URL is not":          {dsn},
		"BATON_MYSQL_DSN is not":          {redis},
		"BATON_SECRET_KEY is needed":      {dsn, redis},
		"32 bytes in base64":              {dsn, redis, "--secret-key=short"},
		"at least 32":                     {"--admin-token=short"},
		"cannot reach MySQL at " + closed: {dsn, redis, "--secret-key=" + key},
		"names no database":               {"--mysql-dsn=root:hunter2@tcp(" + closed + ")/", redis, "--secret-key=" + key},
		`unknown setting "lisen"`:         {"--config", tempFile(t, "c.yaml", "lisen: 127.0.0.1:1")},
	} {
		o := baton(t, append([]string{"serve", "--listen=" + anyPort}, args...)...)
		if o.status == 0 || !strings.Contains(o.errs, want) || strings.Count(o.errs, "\n") != 1 || strings.Contains(o.errs, "hunter2") {
			t.Errorf("want one line with %q, got status %d and %q", want, o.status, o.errs)
		}
	}
}

func TestAFlagGoesBeforeTheEnvironmentAndThatBeforeTheFile(t *testing.T) {
	t.Setenv("BATON_LISTEN", "127.0.0.1:2")
	t.Setenv("BATON_DATA_DIR", "environment")
	file := tempFile(t, "c.yaml", "\ufefflisten: 127.0.0.1:3\r\ndata_dir: file\r\nurl: https://baton.example.com/\r\n")
	var parsed commands
	if _, err := kong.Must(&parsed, kong.Configuration(configs.LoadFile)).Parse([]string{"serve", "--listen=127.0.0.1:1", "--config", file}); err != nil {
		t.Fatal(err)
	}
	if s := parsed.Serve.Flags; s.Listen != "127.0.0.1:1" || s.DataDir != "environment" || s.PublicURL() != "https://baton.example.com" {
		t.Errorf("the settings are %+v", s)
	}
}
