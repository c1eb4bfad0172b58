package behaviour

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	stepkinds "github.com/baton/baton/processes/steps"
)

func TestExportWritesOverSFTPAndMayBeRetriedWhenTheServerIsAway(t *testing.T) {
	t.Parallel()
	r, server, root := &rig{t: t}, startSFTP(t), connect.NewEnv()
	defer root.Close()
	export := must(definition.Parse([]byte("name: p\nsteps: [{id: a, log: hi}]\nafter: [{id: out, export: {connection: bank, path: out/a.jsonl}}]"))).After[0].Kind
	call := &stepkinds.Call{
		Env: root.With([]*connect.Connection{server.Connection("bank")}), Scope: &expression.Scope{},
		Records: func(yield func(stepkinds.Outcome, error) bool) {
			yield(stepkinds.Outcome{Input: "A7", Status: "completed"}, nil)
		},
	}
	must(export.Run(t.Context(), call))
	r.same("the file", string(must(os.ReadFile(filepath.Join(server.Dir, "out/a.jsonl")))), `{"record":"A7","status":"completed","error":""}`+"\n")

	check(server.Close())
	_, err := export.Run(t.Context(), call)
	if failure, ok := errors.AsType[*stepkinds.Failure](err); !ok || !failure.Retryable {
		t.Errorf("got %v, want a failure that may be retried", err)
	}
}
