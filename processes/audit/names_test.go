package audit

import "testing"

const giver = `{id: look, set: {n: 1}}`

func TestAStepThatCannotHaveAnOutputIsFoundWhereItIsRead(t *testing.T) {
	cases{
		`steps: [{id: a, set: {x: [{y: "{{ steps.look.n }}"}]}}, ` + giver + `]`:                                             {`error a: "set" reads steps.look, but that step runs later`},
		`steps: [` + giver + `, {id: a, if: steps.lok?.n, log: "{{ steps.lok.n }}{{ steps.lok.m }}"}]`:                       {`error a: "log" reads steps.lok, .*did you mean "look"`},
		`steps: [{id: a, cost: "{{ steps.gone.n ?? 1 }}", log: hi}]`:                                                         {`warning a: "cost" .* no such step`},
		`steps: [{id: look, disabled: true, log: "{{ steps.x }}"}, {id: a, command: {args: [x, "{{ steps.look.n }}"]}}]`:     {`error a: "args" .* disabled`},
		`steps: [{id: a, set: {n: 1}, warn_if: steps.a.n > 1}, {id: b, set: {n: "{{ steps.b.n }}"}}]`:                        {`error b: .* this step`},
		`steps: [{id: a, log: hi}, {id: b, fail: no, on_error: continue}, {id: c, log: "{{ steps.a }}{{ steps.b.error }}"}]`: {`error c: .* a log step has no output`},
		"steps: [{id: a, run_process: c1}, {id: b, log: \"{{ steps.a.n }}\"}]\n---\n" + hello:                                {`error b: .* runs c1, which has no "output"`},
		`steps: [` + giver + `, {id: a, email: {connection: mail, to: ["{{ steps.x.to }}"], subject: s}}]`:                   {`error a: "to" reads steps.x`},
	}.run(t)
}

func TestEachPartOfARunSeesWhatCameBeforeIt(t *testing.T) {
	const reads = `"{{ steps.look.n }}"`
	export := func(column string) string {
		return "before: [{id: first, set: {n: 1}}]\nsteps: [" + giver + "]\nafter: [{id: sum, set: {n: 1}}, " +
			`{id: out, export: {path: "{{ steps.sum.n }}.csv", columns: {a: "{{ ` + column + ` }}"}}}]`
	}
	cases{
		"before: [" + giver + "]\nsource: {http: {url: " + reads + "}}\nkey: steps.look.n\nafter: [{id: a, log: " + reads + "}]\noutput: " + reads: nil,
		"source: {http: {url: " + reads + "}}\ngroup_by: steps.look.n\nkey: steps.look.n\nschedule: {expression: steps.look.n}\nsteps: [" + giver + "]\noutput: " + reads: {
			`error : the source's "url" .* later`, `error : "group_by"`, `error : "key"`, `error : "schedule.expression"`},
		"steps: [" + giver + "]\nafter: [{id: a, log: " + reads + "}]":                         {`error a: .* runs for each record`},
		"steps: [" + giver + "]\noutput: \"{{ sum(records, .steps.look.n + .steps.lok.n) }}\"": {`warning : "output" reads steps.lok`},
		export("[record.id, steps.look.n, steps.first.n, status, error]"):                      nil,
		export("steps.sum.n"): {`error out: "columns" .* not one of a record's`},
		`before: [{id: a, log: "{{ record.id }}"}]` + "\n" + `source: {http: {url: "{{ record.url }}"}}` + "\n" + `after: [{id: b, log: "{{ record.id }}{{ len(records) }}"}]`: {
			"error a: .* reads record", "error : .* reads record", "error b: .* reads record, "},
		`steps: [{id: a, log: "{{ item }}{{ records }}{{ status }}"}, {id: b, for_each: item.lines, if: item.x, log: "{{ item }}"}]`: {
			"error a: .* item", "error a: .* records", "error a: .* status", `error b: "for_each" reads item`},
		"variables: {Fee: 1}\n" + `steps: [{id: a, log: "{{ vars.fee }}{{ vars.fees }}{{ vars.rate ?? 1 }}"}]`: {
			`error a: .* vars.fees, .*did you mean "Fee"`, "warning a: .* vars.rate"},
	}.run(t)
}

func TestAStepThatMayBeSkippedMustBeAllowedFor(t *testing.T) {
	after := func(steps string) string { return `steps: [{id: look, if: record.n > 1, set: {n: 1}}, ` + steps + `]` }
	const reads = `log: "{{ steps.look.n }}"`
	cases{
		after(`{id: a, ` + reads + `}`):                                                                          {`warning a: .* skipped when its "if" is false`},
		after(`{id: a, if: record.n > 2, ` + reads + `}`):                                                        {`warning a`},
		after(`{id: a, if: record.n > 1 || record.x, ` + reads + `}`):                                            {`warning a`},
		after(`{id: a, if: steps.look.n > 0, ` + reads + `}`):                                                    {`warning a: "if"`},
		after(`{id: a, if: record.x and record.n>1, ` + reads + `}`):                                             nil,
		after(`{id: a, if: steps.look?.n != nil, ` + reads + `}`):                                                nil,
		after(`{id: f, filter: record.n > 1}, {id: a, ` + reads + `}`):                                           nil,
		after(`{id: a, log: "{{ steps.look?.n }}{{ steps.look.n ?? 0 }}"}`):                                      nil,
		after(`{id: a, log: "{{ record.n > 1 ? steps.look.n : 0 }}"}`):                                           nil,
		`steps: [{id: each, for_each: record.lines, if: item.x, set: {n: 1}}, {id: a, log: "{{ steps.each }}"}]`: nil,
		`after: [` + giver + `, {id: a, ` + reads + `}, {id: b, always: true, ` + reads + `}]`:                   {"warning b: .* no record was handled"},
	}.run(t)
}
