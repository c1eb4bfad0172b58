package sources

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// office is an http source on a server that gives each answer in turn, and then the last one again.
type office struct {
	HTTP
	call     Call
	requests atomic.Int32
	pauses   []time.Duration
}

func newOffice(t testing.TB, answers ...http.HandlerFunc) *office {
	t.Helper()
	o := &office{call: Call{Scope: &expression.Scope{}, Env: connect.NewEnv()}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answers[min(int(o.requests.Add(1)), len(answers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(o.call.Env.Close)
	o.URL, _ = expression.ParseTemplate(server.URL + "/list")
	o.call.Env.Sleep = func(_ context.Context, pause time.Duration) error {
		o.pauses = append(o.pauses, pause)
		return nil
	}
	return o
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func cutAfter(body string) http.HandlerFunc { return answer(200, body, "Content-Length", "99999") }

// fetch keeps every slice until the end, so one that is reused would show.
func fetch(t *testing.T, kind Kind, call *Call) (string, error) {
	var records [][]byte
	err := kind.Fetch(t.Context(), call, func(record []byte) error {
		records = append(records, record)
		return nil
	})
	return fmt.Sprintf("%s", records), err
}

func TestPayloadAndRows(t *testing.T) {
	for payload, want := range map[string]string{"": "[{}]", "null": "[{}]", "[]": "[]", ` [ {"b": 1, "a": 2}, 3 ]`: `[{"b":1,"a":2} 3]`, `{"a": 1.10}`: `[{"a":1.10}]`, "7": "[7]"} {
		if got, err := fetch(t, Payload{}, &Call{Payload: []byte(payload)}); err != nil || got != want {
			t.Errorf("%q gave %s, %v", payload, got, err)
		}
	}
	if got, err := fetch(t, &Rows{Records: []jsontext.Value{[]byte("1"), []byte("{}")}}, &Call{}); err != nil || got != "[1 {}]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestRecordsArriveCompactInTheirOrder(t *testing.T) {
	for _, c := range []struct {
		path   string
		answer http.HandlerFunc
		want   string
	}{
		{"", answer(200, "\ufeff[ {\"b\": 9007199254740993,\n \"a\": 1.10}, {\"a\":1,\"a\":\"\\ud83d\"} ]"), `[{"b":9007199254740993,"a":1.10} {"a":1,"a":"\ud83d"}]`},
		{"a.b", answer(200, `{"b":[0],"a":{"x":{"b":[0]},"b":[1,2],"y":[3]},"z":1}`), "[1 2]"},
		{"a.1", answer(200, `{"a":[[0],[1]]}`), "[1]"},
		{"", answer(200, "[\"caf\xe9\"]", "Content-Type", "application/json; charset=ISO-8859-1"), `["café"]`},
		{"data", answer(200, `{"data":[]}`), "[]"},
		{"data", answer(204, ""), "[]"},
		{"data", answer(404, "none"), "[]"},
	} {
		o := newOffice(t, c.answer)
		o.Records, o.OK = c.path, []int{404}
		if got, err := fetch(t, o, &o.call); err != nil || got != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestBadAnswersNameTheirCause(t *testing.T) {
	for _, c := range [][3]string{
		{"", "\n<!DOCTYPE html><style>a{}</style><h1>Sign in</h1>", "HTML or XML, not JSON: Sign in"},
		{"", "", "the answer is empty"},
		{"", "id,name", "not a JSON list or object: id,name"},
		{"", `{"data":[],"next":1}`, `the JSON is an object (it has data, next), not a list; set "records"`},
		{"dta", `{"data":[],"next":1}`, `the JSON has no field "dta" (it has data, next); did you mean "data"?`},
		{"a.b", `{"a":5}`, `"a" is a number, so it has no field "b"`},
		{"a.2", `{"a":[[]]}`, `"a" has no item 2`},
		{"data", `[1]`, "the JSON is a list"},
		{"data", `{"data":null}`, `"data" is null, not a list`},
		{"", `[{"a":1},{"a"`, "record 2: not valid JSON: it ends too soon"},
		{"data", `{"data":[1],"next":`, "ends too soon"},
		{"data", `{"data":[1]`, "ends too soon"},
		{"", `[1][2]`, "more follows"},
		{"", `[1,oops]`, "record 2: not valid JSON at byte 4"},
		{"", "[\"caf\xe9\"]", "not UTF-8"},
		{"", `[1,"` + strings.Repeat("a", MaxRecord) + `"]`, "record 2: it is larger than the limit of 10 MiB"},
		{"", `["` + strings.Repeat("a", 2*MaxRecord), "record 1: it is larger than the limit of 10 MiB"},
	} {
		o := newOffice(t, answer(200, c[1]))
		o.Records = c[0]
		if _, err := fetch(t, o, &o.call); err == nil || !strings.Contains(err.Error(), c[2]) || o.requests.Load() != 1 {
			t.Errorf("%.40q: got %v after %d requests, want %s", c[1], err, o.requests.Load(), c[2])
		}
	}
}

func TestPageIsLimitedWhetherOrNotItsLengthIsStated(t *testing.T) {
	o := newOffice(t, answer(200, "[", "Content-Length", fmt.Sprint(maxPage+1)))
	if _, err := fetch(t, o, &o.call); !errors.Is(err, errPageTooLarge) {
		t.Errorf("got %v", err)
	}
	page := newJSONPage(strings.NewReader("[1,2,3]"))
	page.limit = 6
	if err := page.records(t.Context(), "", func([]byte) error { return nil }); !errors.Is(err, errPageTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestFetchMakesThreeAttemptsOnlyWhereTheFaultMayPass(t *testing.T) {
	for status, want := range map[int]int32{429: 3, 502: 3, 503: 3, 504: 3, 400: 1, 404: 1, 500: 1} {
		o := newOffice(t, answer(status, "no"))
		_, err := fetch(t, o, &o.call)
		if o.requests.Load() != want || IsBadRequest(err) != (status == 400) || !strings.Contains(fmt.Sprint(err), fmt.Sprintf("answered %d: no", status)) {
			t.Errorf("%d: got %v after %d requests", status, err, o.requests.Load())
		}
	}
}

func TestFetchWaitsForRetryAfter(t *testing.T) {
	o := newOffice(t, answer(503, "", "Retry-After", "30"), answer(502, ""), answer(200, "[1]"))
	if got, err := fetch(t, o, &o.call); err != nil || got != "[1]" || fmt.Sprint(o.pauses) != "[30s 2s]" {
		t.Errorf("got %s, %v after pauses %v", got, err, o.pauses)
	}
}

func TestCutDownloadNeitherDoublesNorMissesARecord(t *testing.T) {
	for again, want := range map[string]error{"[1,2,3]": nil, "[0,1,2,3]": errChanged, "[1]": errChanged, "[12,3]": errChanged} {
		o := newOffice(t, cutAfter("[1,2,"+strings.Repeat(" ", 100)), answer(200, again))
		if got, err := fetch(t, o, &o.call); !errors.Is(err, want) || err == nil && got != "[1 2 3]" {
			t.Errorf("%s: got %s, %v", again, got, err)
		}
	}
	o := newOffice(t, cutAfter("[1,"))
	if _, err := fetch(t, o, &o.call); !strings.Contains(fmt.Sprint(err), "cut before the answer was complete (tried 3 times)") {
		t.Errorf("got %v", err)
	}
}

func TestStalledServerIsGivenUp(t *testing.T) {
	for _, start := range []string{"", "[1,"} {
		o := newOffice(t, func(w http.ResponseWriter, r *http.Request) {
			if start != "" {
				fmt.Fprint(w, start)
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		o.call.Env.Stall = 20 * time.Millisecond
		if _, err := fetch(t, o, &o.call); !strings.Contains(fmt.Sprint(err), "the server sent nothing for 20ms") {
			t.Errorf("got %v", err)
		}
	}
}

func TestRecordsStreamAndSlowStagingIsNoStall(t *testing.T) {
	staged := make(chan struct{}, 2)
	o := newOffice(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "[{},"+strings.Repeat(" ", 100))
		w.(http.Flusher).Flush()
		select {
		case <-staged:
			fmt.Fprint(w, "{}]")
		case <-r.Context().Done():
		}
	})
	o.call.Env.Stall = 500 * time.Millisecond
	count := 0
	err := o.Fetch(t.Context(), &o.call, func([]byte) error {
		if count++; count == 1 {
			time.Sleep(600 * time.Millisecond)
		}
		staged <- struct{}{}
		return nil
	})
	if err != nil || count != 2 || o.requests.Load() != 1 {
		t.Errorf("got %d records, %v after %d requests", count, err, o.requests.Load())
	}
}

func TestErrorFromEmitEndsTheFetch(t *testing.T) {
	full := errors.New("full")
	o := newOffice(t, answer(200, "[1,2]"))
	if err := o.Fetch(t.Context(), &o.call, func([]byte) error { return full }); !errors.Is(err, full) || o.requests.Load() != 1 {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFetchTenThousand(b *testing.B) {
	o := newOffice(b, answer(200, "["+strings.Repeat(`{"id":4711,"customer_id":12,"amount":1250.50},`, 9999)+"{}]"))
	b.ReportAllocs()
	for b.Loop() {
		if err := o.Fetch(b.Context(), &o.call, func([]byte) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
