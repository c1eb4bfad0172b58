package main

import (
	"strings"
	"testing"
)

func TestCheckAuditsFilesAsEachOthersChildren(t *testing.T) {
	parent := tempFile(t, "parent.yaml", `
name: parent
steps:
  - {id: read, sql: {connection: dw, query: "SELECT * FROM [Totals]"}}
  - {id: build, run_process: builder}
`)
	child := func(name string) string {
		return tempFile(t, "child.yaml", "name: "+name+"\ncallable: true\nsteps: [{id: fill, sql: {connection: dw, query: INSERT INTO totals SELECT 1}}]")
	}
	baton(t, "check", parent, child("builder")).expect(t, 0, "parent.yaml: warning: step read: it reads the table totals", "parent.yaml: ok", "child.yaml: ok")
	baton(t, "check", parent).expect(t, 0, `warning: step build: the process "builder" was not given`)
	misnamed := baton(t, "check", parent, child("builders"))
	if misnamed.expect(t, 2, `parent.yaml: step build: there is no process "builder" among the files; did you mean "builders"?`); strings.Contains(misnamed.out, "parent") {
		t.Errorf("a file with an error is called ok:\n%s", misnamed.out)
	}
	baton(t, "check", tempFile(t, "p.yaml", "name: p\nsteps: [{id: a, if: steps.b.ok, log: hi}]")).expect(t, 2, `step a: "if" reads steps.b`)
}
