package audit

import (
	"strings"
	"testing"
)

const (
	read   = "{id: read, `SELECT * FROM totals`}"
	fill   = "{id: fill, `INSERT INTO Totals SELECT sum(n) FROM orders`}"
	update = "{id: mark, `UPDATE totals SET done = 1`}"
	tell   = `{id: tell, log: "{{ steps.read.rows }}"}`
	call   = "{id: call, run_process: c1}"
	source = "source: {`SELECT * FROM totals`}\n"
	child  = "\n---\n"
)

func each(steps ...string) string { return "steps: [" + strings.Join(steps, ", ") + "]\n" }

func last(steps ...string) string { return "after: [" + strings.Join(steps, ", ") + "]\n" }

var early = []string{"warning read: it reads the table totals on dw before step (fill|mark) writes it$"}

func TestATableThatIsReadBeforeItIsFilledIsSuspect(t *testing.T) {
	cases{
		each(read, fill):         early,
		each(read, tell, fill):   early,
		each(read, update, tell): early,
		last(fill) + each(read):  early,
		each(read, tell, "{id: fill, `UPDATE totals SET n = (SELECT sum(n) FROM orders)`}"):                    early,
		each(read, "{id: fill, `INSERT INTO public.totals VALUES (:record_n)`}"):                               early,
		each("{id: a, `CREATE TABLE IF NOT EXISTS totals (n int)`}", "{id: b, `TRUNCATE totals`}", read, fill): early,
		each(strings.Replace(fill, "fill", "old, disabled: true", 1), read, fill):                              early,
		source + last(fill): {"warning : the source reads the table totals on dw before step fill"},
		each(`{id: read, sql: {connection: shop, query: "SELECT * FROM shop.t"}}`, `{id: fill, sql: {connection: shop, query: "REPLACE T SELECT 1"}}`): {"warning read"},
	}.run(t)
}

func TestAWriteThatComesOfTheReadIsNormal(t *testing.T) {
	cases{
		each(fill, read, strings.Replace(fill, "fill", "again", 1)):                 nil,
		"before: [" + fill + "]\n" + source + each(read):                            nil,
		each(read, strings.Replace(fill, "fill", "fill, disabled: true", 1)):        nil,
		each("{id: own, `INSERT INTO totals SELECT max(n) + 1 FROM totals`}", fill): nil,
		source + each(update): nil,
		source + last(update): nil,
		source + each("{id: note, `INSERT INTO totals VALUES (:record_id)`}"):        nil,
		each(read, "{id: mark, `UPDATE totals SET done = 1 WHERE id = :record_id`}"): nil,
		each(read, tell, update):                                           nil,
		each(read, "{id: clear, `DELETE FROM totals`}"):                    nil,
		each(read, "{id: isnew, filter: len(steps.read.rows) == 0}", fill): nil,
		each(read, `{id: next, set: {n: "{{ steps.read.rows[0].n + 1 }}"}}`, "{id: put, `INSERT INTO totals VALUES (:steps_next_n)`}"): nil,
		each("{id: copy, `INSERT INTO archive SELECT * FROM totals`}", update):                                                         nil,
		// A watermark.
		"before: [" + read + "]\n" + `source: {http: {url: "{{ steps.read.rows[0].next }}"}}` + "\n" + last(update): nil,
		// Other tables.
		each(read, "{id: fill, `INSERT INTO archive.totals SELECT 1`}"):                        nil,
		each(read, `{id: fill, sql: {connection: crm, query: "INSERT INTO totals SELECT 1"}}`): nil,
		each("{id: read, `WITH totals AS (SELECT 1) SELECT * FROM totals`}", fill):             nil,
	}.run(t)
}

func TestOrderIsFollowedIntoChildren(t *testing.T) {
	const later = "{id: call, schedule_process: {process: c1, at: 1h}}"
	cases{
		each(read, call) + child + each("{id: deeper, run_process: c2}") + child + each("{id: fill, `INSERT INTO totals VALUES (:record_n)`}"): {
			`warning read: .* before step call writes it \(in c2, step fill\)`},
		each(call, read) + child + each(fill):                                      nil,
		each(call, fill) + child + source + hello:                                  {"warning call: in c1: the source reads the table totals on dw before step fill of p writes it"},
		each(call) + child + each(read, fill):                                      {"warning call: in c1, step read: .* before step fill writes it"},
		each(fill, call) + child + each(read, fill):                                nil,
		each(call, "{id: twice, run_process: c1}") + child + source + each(update): nil,
		each(later, read) + child + each(fill):                                     {"warning read: .* before c1 writes it: step call only schedules that"},
		each(later, fill) + child + each(read):                                     nil,
		each(later) + child + each(read, fill):                                     {"warning call: in c1, step read"},
	}.run(t)
}

func TestFilesAreKnownByTheirPaths(t *testing.T) {
	mail := func(path string) string {
		return `{id: mail, email: {connection: mail, to: a@example.com, subject: s, attach: "` + path + `"}}`
	}
	out := func(fields string) string { return `{id: out, export: {` + fields + `}}` }
	cases{
		last(mail("./out/a.csv"), out("path: out/a.csv")):                                                                                {"warning mail: it reads the file ./out/a.csv before step out writes it"},
		last(out("path: out/a.csv"), mail("out/a.csv")):                                                                                  nil,
		last(mail("out/a.csv"), out("path: out/a.csv, connection: bank")):                                                                nil,
		last(mail("{{run.id}}.csv"), out(`path: "{{ run.id }}.csv"`)):                                                                    {"warning mail"},
		last(mail("{{ run.url }}.csv"), out(`path: "{{ run.id }}.csv"`)):                                                                 nil,
		"variables: {dir: out, all: [a.pdf, out/a.csv]}\n" + last(mail("{{ vars.all }}"), out(`path: "{{ vars.dir }}/a.csv"`)):           {"warning mail: it reads the file out/a.csv"},
		"source: {file: {path: in/*.csv}}\n" + last(out(`path: "in/{{ run.id }}.csv"`)):                                                  {`warning : the source reads the file in/\*.csv`},
		"source: {file: {path: in/*.csv}}\n" + last(out(`path: "in/done/{{ run.id }}.csv"`)):                                             nil,
		each(call, "{id: make, run_process: c2}") + child + "source: {file: {path: a.csv}}\n" + hello + child + last(out("path: a.csv")): {"warning call: in c1: "},
	}.run(t)
}

func TestReadsAndWritesNameWhatTheAuditCannotSee(t *testing.T) {
	writes := func(names string) string { return "{id: fill, writes: " + names + ", command: {args: [build]}}" }
	cases{
		each(read, writes("Totals")):                                            early,
		each(read, writes("[x, dw.totals]")):                                    early,
		each(read, writes("[crm.totals]")):                                      nil,
		each(strings.Replace(writes("totals"), "fill", "first", 1), read, fill): nil,
		each("{id: a, reads: [price list], log: hi}", writes("Price List")):     {"warning a: it reads price list before step fill"},
		"source: {file: {path: in/*.csv}}\n" + each(writes("in/a.csv")):         {"warning : "},
	}.run(t)
}
