package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/baton/baton/cmd/internal/services"
	"github.com/baton/baton/processes/connect"
)

// inFolder makes a new folder the current one, with files given as names and contents in turn.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func reading(source string, lines ...string) string {
	text := "name: read\nsteps: [{id: say, log: 'seen {{ record.id }}'}]\nsource: " + source + "\n"
	for _, line := range lines {
		text += line + "\n"
	}
	return text
}

func (o outcome) prints(t *testing.T, want string) {
	t.Helper()
	if o.status != 0 || o.out != want {
		t.Errorf("got status %d and %q, want %q; %s", o.status, o.out, want, o.errs)
	}
}

func TestRecordsPrintsTheSourceAndMovesNothing(t *testing.T) {
	inFolder(t, "a.csv", "id\n004210\n", "b.csv", "id\n2\n", "c.json", `{"data": [{"id": 9007199254740993}]}`, "d.json", `{"data": [`,
		"p.yaml", reading("{file: {path: '*.csv', records: data, move_to: done}}"),
		"named.yaml", reading("{file: {path: '{{ trigger.payload.name }}.csv'}}"), "rows.yaml", reading("{rows: [{id: 1}]}"))
	baton(t, "records", "p.yaml").prints(t, "{\"id\":\"004210\"}\n{\"id\":\"2\"}\n")
	baton(t, "records", "p.yaml", "--path", "c.json").prints(t, "{\"id\":9007199254740993}\n")
	baton(t, "records", "p.yaml", "--path", tempFile(t, "elsewhere.tsv", "id\tn\n3\t4\n")).prints(t, "{\"id\":\"3\",\"n\":\"4\"}\n")
	baton(t, "records", "p.yaml", "--path", "*.xlsx").prints(t, "")
	baton(t, "records", "named.yaml", "--payload", `{"name": "b"}`).prints(t, "{\"id\":\"2\"}\n")
	baton(t, "records", "rows.yaml").prints(t, "{\"id\":1}\n")

	baton(t, "records", "named.yaml", "--payload", `{"name": "*"}`).expect(t, 1, "there is no file *.csv")
	baton(t, "records", "p.yaml", "--path", "d.json").expect(t, 1, "d.json")
	baton(t, "records", "named.yaml", "--payload", "{").expect(t, 2, "the payload")
	baton(t, "records", "rows.yaml", "--path", "a.csv").expect(t, 2, "come from rows")
	if _, err := os.Stat("done"); err == nil {
		t.Error("move_to was made")
	}
}

func TestRunFindsFilesInTheCurrentFolder(t *testing.T) {
	inFolder(t, "a.csv", "id\n1\n2\n", "p.yaml", reading("{file: {path: a.csv}}"), "few.yaml", reading("{file: {path: a.csv}}", "expect: {max: 1}"))
	baton(t, "run", "p.yaml").expect(t, 0, "seen 2", "2 completed")
	baton(t, "run", "few.yaml").expect(t, 1, "expect allows at most 1", "2 not handled")
}

func TestConnectionsComeFromAFile(t *testing.T) {
	server, err := services.StartSFTP(filepath.Dir(tempFile(t, "a.csv", "id\n7\n")))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	connections, _ := json.Marshal(map[string]*connect.Connection{"bank": server.Connection("")})
	inFolder(t, "p.yaml", reading("{file: {connection: bank, path: '*.csv'}}"), "good.json", string(connections),
		"misnamed.yaml", "banc: {type: http, base_url: 'http://127.0.0.1:1'}", "mistyped.yaml", "bank: {type: http, base_url: 'http://127.0.0.1:1'}",
		"bad.yaml", "bank: {type: sftp, hots: x}", "badkey.yaml", "bank: {type: sftp, host: 127.0.0.1, port: 1, username: a, password: b, host_key: c}")
	baton(t, "records", "p.yaml", "--connections", "good.json").prints(t, "{\"id\":\"7\"}\n")
	baton(t, "run", "p.yaml", "--connections", "good.json").expect(t, 0, "seen 7")
	baton(t, "check", "p.yaml", "--connections", "good.json").expect(t, 0, "p.yaml: ok")
	baton(t, "check", "p.yaml").expect(t, 0, "p.yaml: ok")

	baton(t, "records", "p.yaml").expect(t, 2, `no connection "bank"`, "--connections")
	baton(t, "run", "p.yaml").expect(t, 1, `no connection "bank"`)
	baton(t, "check", "p.yaml", "--connections", "misnamed.yaml").expect(t, 2, `p.yaml: there is no connection "bank"`, `"banc"`)
	baton(t, "check", "p.yaml", "--connections", "mistyped.yaml").expect(t, 2, "of type http")
	for _, command := range []string{"run", "records", "check"} {
		baton(t, command, "p.yaml", "--connections", "bad.yaml").expect(t, 2, "bad.yaml", "hots")
		baton(t, command, "p.yaml", "--connections", "badkey.yaml").expect(t, 2, "badkey.yaml", "host_key must be")
		baton(t, command, "p.yaml", "--connections", "gone.yaml").expect(t, 2, "gone.yaml")
	}
}
