package sources_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
)

// pagedAPI is an http source on the connection erp, with a clock that moves only when it sleeps.
type pagedAPI struct {
	url           string
	kind          sources.Kind
	call          sources.Call
	erp           connect.Connection
	asked, logged []string
	pauses        []time.Duration
}

func parseHTTP(fields string) (*definition.Process, error) {
	return definition.Parse([]byte("name: p\nsteps: [{id: a, log: a}]\nsource: {http: {connection: erp, " + fields + "}}"))
}

func newPagedAPI(t testing.TB, fields string, serve http.HandlerFunc) *pagedAPI {
	t.Helper()
	process, err := parseHTTP(fields)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	api := &pagedAPI{url: server.URL, kind: process.SourceKind()}
	api.erp = connect.Connection{Name: "erp", Type: connect.HTTP, BaseURL: server.URL + "/v1", Auth: connect.Auth{Type: connect.Bearer, Token: "plum-4471"}}
	env, now := connect.NewEnv(), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	t.Cleanup(env.Close)
	env.Now = func() time.Time { return now }
	env.Sleep = func(_ context.Context, pause time.Duration) error {
		now, api.pauses = now.Add(pause), append(api.pauses, pause.Round(time.Second))
		return nil
	}
	api.call = sources.Call{Scope: &expression.Scope{}, Env: env.With([]*connect.Connection{&api.erp}), Log: func(m string) { api.logged = append(api.logged, m) }}
	return api
}

// giving answers each request with the next page: an optional status and headers on lines of their own, then the body.
func giving(t *testing.T, fields string, pages ...string) (api *pagedAPI) {
	t.Helper()
	api = newPagedAPI(t, fields, func(w http.ResponseWriter, r *http.Request) {
		if api.asked = append(api.asked, strings.TrimPrefix(r.RequestURI, "/v1/")); len(api.asked) > len(pages) {
			http.Error(w, "one request too many", http.StatusTeapot)
			return
		}
		head, body, headed := strings.Cut(strings.ReplaceAll(pages[len(api.asked)-1], "HERE", api.url), "\n\n")
		if !headed {
			head, body = "", head
		}
		status := http.StatusOK
		for line := range strings.Lines(head) {
			if name, value, isHeader := strings.Cut(strings.TrimSpace(line), ": "); isHeader {
				w.Header().Add(name, value)
			} else {
				status, _ = strconv.Atoi(name)
			}
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
	return api
}

func (api *pagedAPI) fetch(t *testing.T) (string, error) {
	var records []string
	err := api.kind.Fetch(t.Context(), &api.call, func(record []byte) error {
		records = append(records, string(record))
		return nil
	})
	return strings.Join(records, " "), err
}

const (
	byLink   = "url: l, records: data, paginate: {next_url: links.next}"
	byHeader = "url: l, paginate: {link_header: true}"
	byCursor = "url: l, records: data, paginate: {cursor: {path: next, param: after}}"
	byLastID = "url: l, records: data, paginate: {cursor: {path: data.-1.id, param: after, while: has_more}}"
	byPage   = "url: l, paginate: {page: {param: p}}"
	byOffset = "url: l, records: data, paginate: {offset: {param: o}}"
)

func TestEachKindOfPagingGetsEveryRecordAndEnds(t *testing.T) {
	for name, c := range map[string][]string{ // the fields, the records, the requests, and then the pages
		"links, absolute and relative": {byLink, "1 2 3 4", "l l?p=2 m?q=a%20b m?p=4",
			`{"links":{"next":"HERE/v1/l?p=2"},"data":[1]}`, `{"data":[2],"links":{"next":"m?q=a b"}}`, `{"data":[3],"links":{"next":"?p=4#x"}}`, `{"data":[4],"links":{}}`},
		"a link is relative to where a redirect led": {byLink, "1 2", "l a/l a/m", "302\nLocation: a/l\n\n", `{"data":[1],"links":{"next":"m"}}`, `{"data":[2],"links":null}`},
		"an empty page ends, whatever its link":      {byLink, "", "l", `{"data":[],"links":{"next":"m"}}`},
		"names with dots": {"url: l, records: d.value, paginate: {next_url: 'd.@odata.nextLink'}", "1 2", "l m",
			`{"d":{"@odata.context":"c","value":[1],"@odata.nextLink":"m"}}`, `{"d":{"value":[2],"@odata.nextLink":""}}`},
		"Link headers": {byHeader, "1 2 3", "l l?a=1,2 m",
			"Link: <x>; rel=\"prev\"; title=\"a, <b>; rel=next\", <l?a=1,2>; REL=\"last next\"\n\n[1]", "Link: <x>; rel=first\nLink: <HERE/v1/m>;rel=next\n\n[2]", "Link: <l>; rel=\"prev\"\n\n[3]"},
		"page two is empty and repeats the cursor": {byCursor, "1 2", "l l?after=k", `{"data":[1,2],"next":"k"}`, `{"data":[],"next":"k"}`},
		"cursors before and after the list": {"url: 'l?after=0&n=1', records: r.data, paginate: {cursor: {path: r.m.next, param: after}}", "1 2 3", "l?after=0&n=1 l?n=1&after=a%26%2B l?n=1&after=9007199254740993",
			`{"r":{"m":{"next":"a&+"},"data":[1]}}`, `{"r":{"data":[2],"m":{"next":9007199254740993}}}`, `{"r":{"data":[3],"m":{"next":null}}}`},
		"has_more and the last id":  {byLastID, `{"id":1} {"id":2} {"id":3}`, "l l?after=2", `{"has_more":true,"data":[{"id":1},{"id":2}]}`, `{"data":[{"id":3}],"has_more":false}`},
		"has_more left out at last": {byLastID, `{"id":1} {"id":2}`, "l l?after=1", `{"data":[{"id":1}],"has_more":"true"}`, `{"data":[{"id":2}]}`},
		"has_more never there":      {byLastID, `{"id":1} {"id":2}`, "l l?after=1 l?after=2", `{"data":[{"id":1}],"more":true}`, `{"data":[{"id":2}]}`, `{"data":[]}`},
		"the body is the list":      {"url: l, paginate: {cursor: {path: -1.id, param: after}}", `{"id":"a"}`, "l l?after=a", `[{"id":"a"}]`, `[]`},
		"a list beside its cursor":  {"url: l, records: '1', paginate: {cursor: {path: 0.next.-1, param: after}}", "1", "l l?after=b", `[{"next":["a","b"]},[1]]`, `[{},[]]`},
		"pages from 1":              {byPage, "1 2 3", "l?p=1 l?p=2 l?p=3", `[1,2]`, `[3]`, `[]`},
		"pages from 0, to a 404":    {"url: 'l?p=7', ok: [404], paginate: {page: {param: p, start: 0}}", "1", "l?p=0 l?p=1", `[1]`, "404\n\nno such page"},
		"pages from the url's":      {"url: l, query: {'p[n]': 0}, paginate: {page: {param: 'p[n]'}}", "1", "l?p%5Bn%5D=0 l?p%5Bn%5D=1", `[1]`, `null`},
		"offsets, to a null":        {byOffset, "1 2 3", "l?o=0 l?o=2 l?o=3", `{"data":[1,2]}`, `{"data":[3]}`, `{"data":null,"error":null}`},
		"a cut page counts once":    {byOffset, "1 2", "l?o=0 l?o=0 l?o=2", "Content-Length: 999\n\n{\"data\":[1," + strings.Repeat(" ", 100), `{"data":[1,2]}`, "204\n\n"},
		"pages of CSV": {byPage, `{"a":"1"} {"a":"2"}`, "l?p=1 l?p=2 l?p=3",
			"Content-Type: text/csv\n\na\n1\n", "Content-Type: text/csv\n\na\n2\n", "Content-Type: text/csv\n\na\n"},
	} {
		api := giving(t, c[0], c[3:]...)
		if got, err := api.fetch(t); err != nil || got != c[1] || strings.Join(api.asked, " ") != c[2] {
			t.Errorf("%s: got %s, %v after %v", name, got, err, api.asked)
		}
	}
}

func TestPagingThatWouldLoopOrLoseRecordsFails(t *testing.T) {
	for _, c := range [][]string{ // the fields, the message, and then the pages
		{byCursor, `page 2 points to page 2, which was already fetched; check that the server knows the parameter "after"`, `{"data":[1],"next":"k"}`, `{"data":[2],"next":"k"}`},
		{byLink, "page 2 points to page 1", `{"data":[1],"links":{"next":"m"}}`, `{"data":[2],"links":{"next":"HERE/v1/l"}}`},
		{byHeader, "page 1 points to page 1", "Link: <l>; rel=next\n\n[1]"},
		{byPage, `page 2 holds the same records as page 1; check that the server knows the parameter "p"`, `[1,2]`, `[1, 2]`},
		{byOffset, "page 3 holds the same records as page 2", `{"data":[1]}`, `{"data":[2],"at":1}`, `{"data":[2],"at":2}`},
		{byCursor, "page 2 holds the same records as page 1", `{"data":[1],"next":"a"}`, `{"data":[1],"next":"b"}`},
		{byCursor, `check "path": "next" leads to no field "next" (it has Next, data); did you mean "Next"?`, `{"data":[1],"Next":"a"}`},
		{byCursor, `no field "next" (it has data, next_cursor)`, `{"data":[1],"next_cursor":"a"}`},
		{byLink, `no field "links" (it has _links, data)`, `{"data":[1],"_links":{"next":"m"}}`},
		{byLastID, `no field "id" (it has ref)`, `{"data":[{"ref":1}]}`},
		{byLastID, `"has_more" says that there is more, but there is no cursor`, `{"data":[{"id":null}],"has_more":true}`},
		{byLastID, "neither true nor false", `{"data":[{"id":1}],"has_more":"maybe"}`},
		{byLink, "a list or an object", `{"data":[1],"links":{"next":{"href":"m"}}}`},
		{byLink, "not an http or https address", `{"data":[1],"links":{"next":"mailto:a"}}`},
		{byCursor, `"data" is null, not a list`, `{"data":[1],"next":"a"}`, `{"data":null}`},
		{byOffset, "an error in place of the records: slow down", `{"data":[1]}`, `{"data":null,"errors":[{"message":"slow down"}]}`},
		{byOffset, `page 2: GET `, `{"data":[1]}`, `{"error":"slow down"}`},
		{byCursor, "ends too soon", `{"data":[1],"next":"a`},
	} {
		api := giving(t, c[0], c[2:]...)
		if _, err := api.fetch(t); !strings.Contains(fmt.Sprint(err), c[1]) || len(api.asked) != len(c)-2 {
			t.Errorf("got %v after %v, want %s", err, api.asked, c[1])
		}
	}
}

func TestAFirstPageWithoutItsPointerIsNoted(t *testing.T) {
	api := giving(t, byCursor, `{"data":[1],"text":"a"}`)
	if got, err := api.fetch(t); err != nil || got != "1" || !strings.Contains(fmt.Sprint(api.logged), `taken to have one page, since "next" leads to no field`) {
		t.Errorf("got %s, %v, and the log %v", got, err, api.logged)
	}
}

func TestPagingSettingsAreChecked(t *testing.T) {
	for fields, want := range map[string]string{
		"paginate: {}": "exactly one", "paginate: {link_header: true, page: {param: p}}": "exactly one", "paginate: {page: {start: 1}}": `needs "param"`,
		"paginate: {next_url: '{{ a }}'}":                                   "dotted path",
		"records: data, paginate: {cursor: {path: 'data[-1]', param: a}}":   "data.-1.id",
		"records: data, paginate: {cursor: {path: data.id, param: a}}":      "leads into the list of records",
		"paginate: {next_url: links.next}":                                  `set "records"`,
		"records: a, paginate: {cursor: {path: b, param: a, while: n > 0}}": "not an expression",
		"records: data, format: csv":                                        "a table has no paths",
		"method: POST, form: {a: 1}, json: {}":                              `either "form" or "json"`,
	} {
		if _, err := parseHTTP(fields); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestEachPageHasItsOwnAttemptsAndA400StaysOne(t *testing.T) {
	const busy = "503\nRetry-After: 30\n\n"
	api := giving(t, byPage, busy, "502\n\n", "[1]", "429\nRetry-After: Mon, 04 Jan 2027 09:01:32 GMT\n\n", busy, "[2]", "400\n\n{\"message\":\"too far\"}")
	_, err := api.fetch(t)
	if text := fmt.Sprint(err); !sources.IsBadRequest(err) || !strings.HasPrefix(text, "page 3: ") || !strings.HasSuffix(text, "answered 400: too far") || fmt.Sprint(api.pauses) != "[30s 2s 1m0s 30s]" {
		t.Errorf("got %v after pauses %v", err, api.pauses)
	}
}

func TestEveryRequestOfASourceWaitsForItsTurn(t *testing.T) {
	api := giving(t, byPage, "[1]", "503\n\n", "307\nLocation: m\n\n", "[2]", "[]")
	api.erp.RateLimit = "1/m"
	api.call.Env = api.call.Env.With([]*connect.Connection{&api.erp})
	if got, err := api.fetch(t); err != nil || got != "1 2" || fmt.Sprint(api.pauses) != "[1m1s 1s 1m0s 1m1s 1m1s]" {
		t.Errorf("got %s, %v after pauses %v", got, err, api.pauses)
	}
}

func TestAWaitForATurnIsNoStall(t *testing.T) {
	api := giving(t, "url: l", "307\nLocation: m\n\n", "[1]")
	api.erp.RateLimit = "1/h"
	env := api.call.Env.With([]*connect.Connection{&api.erp})
	env.Stall, env.Sleep = 400*time.Millisecond, func(ctx context.Context, _ time.Duration) error {
		time.Sleep(500 * time.Millisecond)
		return ctx.Err()
	}
	api.call.Env = env
	if got, err := api.fetch(t); err != nil || got != "1" || len(api.asked) != 2 {
		t.Errorf("got %s, %v after %v", got, err, api.asked)
	}
}

func TestALinkToAnotherOriginGetsNoCredentials(t *testing.T) {
	var seen []string
	note := func(next *string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if seen = append(seen, fmt.Sprintf("%s|%s|%s", r.Header.Get("Authorization"), r.Header.Get("X-Key"), body)); len(seen) == 4 {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprintf(w, `{"data":[%d],"next":"%s/%[1]d"}`, len(seen), *next)
		}
	}
	var home string
	other := httptest.NewServer(note(&home))
	defer other.Close()
	api := newPagedAPI(t, "method: POST, body: q, headers: {x-key: pear}, records: data, paginate: {next_url: next}", note(&other.URL))
	home = api.url
	_, err := api.fetch(t)
	if fmt.Sprint(seen) != "[Bearer plum-4471|pear|q ||q Bearer plum-4471|pear|q ||q]" || !strings.Contains(fmt.Sprint(err), "without the credentials of erp, which go only to "+home) {
		t.Errorf("got %v after %q", err, seen)
	}
}

func TestATableIsKnownByItsTypeItsNameOrItsSettings(t *testing.T) {
	const table, want = "\n\n\ufeffref,city\r\n004210,Köln\r\n", `{"ref":"004210","city":"Köln"}`
	for _, c := range [][3]string{
		{"url: l", "Content-Type: text/csv" + table, want},
		{"url: l", "Content-Type: text/csv; charset=ISO-8859-1\n\nref,city\n004210,K\xf6ln", want},
		{"url: l, encoding: latin1", "Content-Type: text/csv; charset=utf-8\n\nref,city\n004210,K\xf6ln", want},
		{"url: l", "Content-Type: text/tab-separated-values" + strings.ReplaceAll(table, ",", "\t"), want},
		{"url: l.CSV", "Content-Type: application/octet-stream" + table, want},
		{"url: l", "Content-Disposition: attachment; filename=\"a.csv\"" + table, want},
		{"url: l, format: csv", "Content-Type: text/html" + table, want},
		{"url: l, separator: ','", table, want},
		{"url: l, encoding: latin1", "[\"K\xf6ln\"]", `"Köln"`},
		{"url: l", table, "if it is a table, set format: csv"},
		{"url: l.csv", "<!doctype html><h1>Sign in</h1>", "not a table: Sign in"},
		{"url: l, format: csv", `{"error":"expired"}`, "not a table: expired"},
	} {
		got, err := giving(t, c[0], c[1]).fetch(t)
		if err == nil && got != c[2] || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %s, %v", c, got, err)
		}
	}
}

// manyPages gives total records in pages, with has_more after the list.
func manyPages(t testing.TB, total, size int) *pagedAPI {
	return newPagedAPI(t, byLastID, func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.FormValue("after"))
		chunk := []byte(`{"data":[`)
		for last := min(id+size, total); id < last; {
			id++
			if chunk = append(strconv.AppendInt(append(chunk, `{"customer":"Customer 12","amount":1250.50,"id":`...), int64(id), 10), '}'); id < last {
				chunk = append(chunk, ',')
			}
			if len(chunk) > 32<<10 {
				_, _ = w.Write(chunk)
				chunk = chunk[:0]
			}
		}
		fmt.Fprintf(w, `%s],"has_more":%t}`, chunk, id < total)
	})
}

func TestLargePagesPassInFlatMemory(t *testing.T) {
	const total = 300_000 // 17 MB
	api, count := manyPages(t, total, total/2), 0
	var first, most uint64
	err := api.kind.Fetch(t.Context(), &api.call, func([]byte) error {
		if count++; count%50_000 == 1 || count == total/2 {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			if most = max(most, memory.HeapAlloc); count == 1 {
				first = most
			}
		}
		return nil
	})
	if err != nil || count != total || most > first+1<<20 {
		t.Errorf("got %d records, %v; the heap grew from %d to %d", count, err, first, most)
	}
}

func BenchmarkPagesOfAHundred(b *testing.B) {
	for _, total := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(total), func(b *testing.B) {
			api := manyPages(b, total, 100)
			b.ReportAllocs()
			for b.Loop() {
				if err := api.kind.Fetch(b.Context(), &api.call, func([]byte) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
