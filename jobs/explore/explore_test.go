package explore_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/baton/baton/jobs/explore"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/database"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored is a finished run of one step.
type stored struct {
	*testing.T
	read models.Reader
	run  models.Run
}

func store(t *testing.T, kind string, outputs ...string) stored {
	db := must(database.OpenSQLite(t.Context(), t.TempDir()))
	t.Cleanup(func() { db.Close() })
	s := models.NewStore(db, models.Hooks{})
	run := models.Run{ID: models.NewID(), Status: status.RunSucceeded, FetchedAt: 1}
	run.Tally = models.Tally{Total: len(outputs), Completed: len(outputs), Steps: models.StepTallies{{ID: "it", Kind: kind}}}
	var records []models.Record
	var results []models.StepResult
	for i, output := range outputs {
		records = append(records, models.Record{RunID: run.ID, Index: i, Key: fmt.Sprint("K", i), Input: []byte("{}"), RecordState: models.RecordState{Status: status.RecordCompleted}})
		results = append(results, models.StepResult{RunID: run.ID, Index: i, Status: status.StepCompleted, Output: must(models.Pack([]byte(output)))})
		run.Steps[0].Count(results[i])
	}
	must(0, s.Write(t.Context(), func(tx *models.Tx) error { return errors.Join(tx.AddRecords(records), tx.SaveStepResults(results)) }))
	return stored{t, s.Read(t.Context()), run}
}

func (s stored) table(q explore.Query) explore.Table {
	q.Step = "it"
	return must(explore.Read(s.read, s.run, q))
}

func (s stored) same(got any, want string) {
	s.Helper()
	if fmt.Sprint(got) != want {
		s.Errorf("got  %v\nwant %s", got, want)
	}
}

func column(t explore.Table, name string) (texts []string) {
	for _, row := range t.Rows {
		texts = append(texts, row.Cell(name).Text)
	}
	return texts
}

func each(values ...string) (outputs []string) {
	for _, value := range values {
		outputs = append(outputs, `{"v":`+value+`}`)
	}
	return outputs
}

func TestAResponseBecomesTypedColumnsWithItsBodyFirst(t *testing.T) {
	s := store(t, "http",
		`{"body":{"who":{"name":"A\u00e4"},"due":"2027-01-31","at":"2027-01-31T09:00:00Z","n":1.50,"tags":[1],"a.b":true,"#key":{}},"headers":{"etag":"x"},"status":200}`,
		`{"body":{"who":{"name":""},"due":"2027-13-45","n":null,"late":1},"headers":{},"status":404}`)
	table := s.table(explore.Query{})
	s.same(table.Columns, `[{status number number 0} {body.who.name text text 1} {body.due mixed date 0} {body.at time time 1} {body.n number number 1} `+
		`{body.tags list list 1} {body["a.b"] boolean boolean 1} {body["#key"] object object 1} {body.late number number 1} {headers.etag text text 1} {headers object object 1}]`)
	s.same(table.Rows[0].Cells[:5], "[{number 200} {text Aä} {date 2027-01-31} {time 2027-01-31T09:00:00Z} {number 1.50}]")
}

func TestListsBecomeRows(t *testing.T) {
	s := store(t, "sql", `{"affected":0,"rows":[{"id":1},{"id":2,"lines":[7]}]}`, `{"affected":0,"rows":[]}`, `[5,{"id":6}]`)
	table := s.table(explore.Query{})
	s.same(table.Columns, "[{rows.id number number 2} {rows.lines list list 3} {value number number 3} {id number number 3} {affected number number 2}]")
	s.same(column(table, "rows.id"), "[1 2   ]")
	s.same(column(table, explore.KeyColumn), "[K0 K0 K1 K2 K2]")

	nested := store(t, "http", `{"body":{"data":[{"id":1},{"id":2}],"more":false}}`)
	nested.same(column(nested.table(explore.Query{List: "body.data"}), "body.data.id"), "[1 2]")
	nested.same(column(nested.table(explore.Query{List: "body.data"}), "body.more"), "[false false]")
}

func TestEmptyIsToldFromNotRun(t *testing.T) {
	s := store(t, "sql", `{"rows":[]}`, `{"rows":[]}`)
	s.same(s.table(explore.Query{}).State, "empty")
	s.same(s.table(explore.Query{Text: "x"}).State, "ready")
	s.run.Steps[0].Completed = 0
	s.same(s.table(explore.Query{}).State, "not_run")
	s.run.Total = 0
	s.same(s.table(explore.Query{}).State, "empty")
	s.run.FetchedAt = 0
	s.same(must(explore.Read(s.read, s.run, explore.Query{})).State, "not_run")
}

func TestSortingIsExactAndPutsTroubleAtTheEnds(t *testing.T) {
	s := store(t, "set", append(each(`9007199254740993`, `"n/a"`, `10`, `null`, `9007199254740992`, `"9.5"`, `-1e3`, `0.30000000000000001`, `0.3`), `{}`)...)
	s.same(column(s.table(explore.Query{Sort: "v"}), "v"), "[null  -1e3 0.3 0.30000000000000001 9.5 10 9007199254740992 9007199254740993 n/a]")
	s.same(column(s.table(explore.Query{Sort: "v", Descending: true, Limit: 2}), "v"), "[n/a 9007199254740993]")
	times := store(t, "set", each(`"2027-01-01T09:00:00Z"`, `"2027-01-01T10:00:00+02:00"`, `"2027-01-01"`)...)
	times.same(column(times.table(explore.Query{Sort: "v"}), explore.KeyColumn), "[K2 K1 K0]")
}

func TestFiltersCompareByType(t *testing.T) {
	s := store(t, "set", append(each(`4210.0`, `"004210"`, `"Müller"`, `null`, `"2027-02-01"`, `99`), `{}`)...)
	for want, q := range map[string]explore.Query{
		"[K0]":                {Column: "v", Value: "4210"},
		"[K0 K1]":             {Column: "v", Match: explore.Above, Value: "100"},
		"[K5]":                {Column: "v", Match: explore.Below, Value: "100"},
		"[K4]":                {Column: "v", Match: explore.Above, Value: "2027-01-31"},
		"[K2]":                {Text: "MÜLL"},
		"[K3 K6]":             {Column: "v", Match: explore.IsEmpty},
		"[K0 K1 K3 K4 K5 K6]": {Column: "v", Match: explore.IsNot, Value: "müller"},
		"[K1]":                {Column: explore.KeyColumn, Value: "k1"},
		"[]":                  {Text: "v"},
	} {
		s.same(column(s.table(q), explore.KeyColumn), want)
	}
}

func TestPagesHoldEveryRowOnceWhateverTheEffort(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	var outputs, all []string
	for i := range 120 {
		var items []string
		for range 1 + random.IntN(2)*random.IntN(12) {
			all = append(all, fmt.Sprint(len(all)))
			items = append(items, fmt.Sprintf(`{"id":%d,"v":%d,"pad":%q}`, len(all)-1, random.IntN(9), strings.Repeat("x", i/118*400_000)))
		}
		outputs = append(outputs, "["+strings.Join(items, ",")+"]")
	}
	s := store(t, "set", outputs...)
	slices.Sort(all)
	for _, q := range []explore.Query{
		{Limit: 7}, {Limit: 50, Effort: 1}, {Text: "K", Effort: 9000}, {Sort: "v", Limit: 45}, {Sort: "v", Descending: true, Limit: 9, Effort: 9000},
	} {
		var seen []string
		partial := false
		for {
			table := s.table(q)
			if values := column(table, "v"); q.Sort != "" && !q.Descending && !slices.IsSorted(values) {
				t.Errorf("%+v: out of order: %v", q, values)
			}
			seen, partial = append(seen, column(table, "id")...), partial || table.Partial
			if q.Cursor = table.Next; q.Cursor == "" {
				q.Cursor = table.Further
			}
			if q.Cursor == "" {
				break
			}
		}
		if slices.Sort(seen); !slices.Equal(seen, all) || partial != (q.Effort > 0) && q.Sort != "" {
			t.Errorf("%+v: %d rows of %d; partial: %v", q, len(seen), len(all), partial)
		}
	}
}

func TestADownloadHasColumnsThatComeLateAndRefusesTooMany(t *testing.T) {
	s := store(t, "set", append(slices.Repeat([]string{`{"a":-1.10}`}, 600), `{"late":"=1","a":[true]}`)...)
	var file strings.Builder
	must(0, explore.Download(s.read, s.run, explore.Query{Step: "it"}, "csv", &file))
	lines := strings.Split(file.String(), "\n")
	s.same([]string{lines[0], lines[1], lines[601]}, "[\uFEFFRecord,Key,Status,Note,a,late 1,K0,completed,,-1.10, 601,K600,completed,,[true],'=1]")

	var wide []string
	for i := range 2001 {
		wide = append(wide, fmt.Sprintf(`{"id%d":1}`, i))
	}
	s = store(t, "set", wide...)
	file.Reset()
	s.same([]any{fault.CodeOf(explore.Download(s.read, s.run, explore.Query{Step: "it"}, "csv", &file)), file.Len()}, "[invalid 0]")
	s.same([]any{len(s.table(explore.Query{}).Columns), s.table(explore.Query{}).MoreColumns}, "[60 true]")
}
