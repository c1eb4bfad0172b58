package behaviour

import (
	"fmt"
	"testing"

	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
)

func TestTheAuditGoesByWhatIsStoredAndPublished(t *testing.T) {
	inBothModes(t, func(r *rig) {
		check(r.Catalog.SaveConnection(r.ctx, admin, &connect.Connection{Name: "dw", Type: connect.SQL, Driver: "mysql", DSN: "mysql://me:hunter22@db.invalid/dw"}))
		r.publishAs("builder", callable, steps(`{id: fill, sql: {connection: dw, query: INSERT INTO totals SELECT 1}}`))
		r.draft(steps(look))
		parent := must(definition.Parse([]byte("name: parent\non_failure: builders\n" + steps(`{id: read, sql: {connection: dw, query: SELECT * FROM dw.totals}}`,
			`{id: build, run_process: builder}`, `{id: unready, run_process: `+process+`}`, `{id: get, http: {connection: dw}}`))))
		findings := must(r.Catalog.Audit(r.ctx, parent))
		r.same("how many", len(findings), 4)
		r.says(fmt.Sprint(findings), "{warning read it reads the table totals on dw before step build", "{error unready", "has not been published",
			`{error get the connection "dw" is of type sql`, `did you mean "builder"`)
		r.same("for an editor", must(r.Catalog.ReportContext(r.ctx, admin, parent)).Connections, "[{dw sql me@db.invalid:3306/dw }]")
		r.same("for a viewer", must(r.Catalog.ReportContext(r.ctx, accounts.Actor{Role: accounts.Viewer}, parent)).Connections, "[{dw sql  }]")
	})
}
