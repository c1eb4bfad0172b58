package definition

import (
	"encoding/json"
	"io/fs"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/baton/baton/configs/examples"
)

// validator checks a file against the schema as it is served.
func validator(t *testing.T) func(source string) error {
	served, err := json.Marshal(Schema())
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(served, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return func(source string) error {
		root, err := Read([]byte(source))
		var data any
		if err != nil || json.Unmarshal([]byte(root.JSON()), &data) != nil {
			t.Fatalf("%s: %v", source, err)
		}
		return resolved.Validate(data)
	}
}

func TestTheSchemaTakesEveryExample(t *testing.T) {
	validate := validator(t)
	names, _ := fs.Glob(examples.Files, "*.yaml")
	if len(names) == 0 {
		t.Fatal("no examples")
	}
	for _, name := range names {
		source, _ := examples.Files.ReadFile(name)
		if err := validate(string(source)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheSchemaAndParseAgree(t *testing.T) {
	validate := validator(t)
	step := func(fields string) string { return "{name: a, steps: [{id: a, " + fields + "}]}" }
	top := func(fields string) string { return "{name: a, steps: [{id: a, log: hi}], " + fields + "}" }
	for sound, sources := range map[bool][]string{
		true: {
			step(`http: {url: "https://example.com", query: "{{ record }}", method: post, form: "{{ record }}", ok: 404}`),
			step(`http: {url: "https://example.com", ok: [404, 409], query: {a: 1}, method: }`),
			step("wait: 30s"), step("run_process: child"), step("filter: true"), step(`log: 12, cost: "{{ record.n }}", retry: {}, timeout: 1h 30m`),
			step("email: {connection: mail, to: a@example.com, cc: [b@example.com], subject: s, text: t}"),
			top("notify: [{events: failed, connection: mail, to: a@example.com}]"), top("on_failure: other, once: 7d, key: record.id, title: "), top("on_failure: {process: other, when: partial}"),
			top("schedule: {period_minutes: 0.5}, source: {rows: [1, {a: 2}]}"), "{name: a, after: [{id: a, export: {path: a.csv, statuses: failed}}]}",
		},
		false: {
			"{name: a}", "{steps: [{id: a, log: hi}]}", "{name: a, steps: []}", "{name: Big, steps: [{id: a, log: hi}]}", "{name: a, steps: [{log: hi}]}",
			top("notify: [{events: [lost], connection: hook}]"), top("concurency: 2"), top("concurrency: 0"), top("concurrency: 1001"), top("callable: maybe"), top("on_limit: never"), top("timeout: 30"),
			top("source: {}"), top("source: {rows: [], sql: {connection: c, query: SELECT 1}}"), top("source: {rows: 1}"), top("on_failure: {when: failed}"),
			top("on_failure: {process: p, when: never}"), top("schedule: {period_minutes: hourly}"), top("schedule: {period_minutes: -1}"), top("variables: [1]"),
			step("title: no kind"), step("log: a, fail: b"), step(`log: ""`), step("log: "), step("log: [a]"), step("set: 1"), step("log: a, retry: {attempts: 0}"),
			step(`http: {url: "https://example.com", ok: 99}`), step(`http: {url: "https://example.com", ok: [fine]}`), step(`http: {url: "https://example.com", query: text}`),
			step(`http: {url: "https://example.com", headers: "{{ record }}"}`), step("sql: {query: SELECT 1}"), step("command: {args: []}"), step("command: {args: ls}"),
		},
	} {
		for _, source := range sources {
			if _, err := Parse([]byte(source)); (err == nil) != sound {
				t.Errorf("Parse of %s: %v", source, err)
			}
			if err := validate(source); (err == nil) != sound {
				t.Errorf("the schema on %s: %v", source, err)
			}
		}
	}
}
