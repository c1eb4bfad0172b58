package steps_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

const post = `http: {method: POST, url: "{{ vars.base }}/send", json: {id: "{{ record.id }}"}}`

func serve(t testing.TB, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func field(output any, name string) string {
	values, _ := output.(map[string]any)
	return expression.Text(values[name])
}

func failureOf(t *testing.T, err error) *steps.Failure {
	t.Helper()
	failure, ok := errors.AsType[*steps.Failure](err)
	if !ok {
		t.Fatalf("got %v, want a Failure", err)
	}
	return failure
}

func TestRequestCarriesExactValuesAndItsKey(t *testing.T) {
	call := newCall(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Next", "2")
		fmt.Fprint(w, "got ", r.Method, " ", r.RequestURI, " ", r.Header["Idempotency-Key"], r.Header["X-Id"], r.Header["X-None"], r.Header["Content-Type"], " ", string(body))
	}))
	call.Key = "k1"
	output, err := parseStep(t, `http:
      method: PUT
      url: "{{ vars.base }}/a?z=1"
      query: {b: "{{ record.note }}", a: [1, 2], none: "{{ record.none }}"}
      headers: {x-id: "{{ record.id }}", x-none: "{{ record.none }}"}
      json: {id: "{{ record.id }}", note: "<{{ record.note }}>"}`).Run(t.Context(), call)
	const want = `got PUT /a?z=1&b=a%22%0D%0Ab&a=1&a=2 [k1] [9007199254740993] [] [application/json] {"id":9007199254740993,"note":"<a\"\r\nb>"}`
	if err != nil || field(output, "body") != want || field(output, "status") != "200" || !strings.Contains(field(output, "headers"), `"x-next":"2"`) {
		t.Errorf("got %s, %v", expression.Text(output), err)
	}
}

func TestBodyIsDataIfJSONAndOtherwiseUTF8Text(t *testing.T) {
	for _, c := range [][3]string{
		{"application/json", `{"n": 1.10}`, `{"n":1.10}`},
		{"application/problem+json", `12`, `12`},
		{"text/plain", "\ufeff [1]", `[1]`},
		{"text/plain", `12`, `"12"`},
		{"application/json", `{"n":`, `"{\"n\":"`},
		{"application/json", ``, `""`},
		{"text/plain; charset=iso-8859-1", "caf\xe9", `"café"`},
		{"image/png", "a\xff", `"a�"`},
	} {
		output, err := parseStep(t, post).Run(t.Context(), newCall(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c[0])
			fmt.Fprint(w, c[1])
		})))
		values, _ := output.(map[string]any)
		if got, _ := expression.Encode(values["body"]); err != nil || string(got) != c[2] {
			t.Errorf("%s %q gave %s, %v", c[0], c[1], got, err)
		}
	}
}

func TestStatusDecidesWhetherToRetryAndWhatIsKnown(t *testing.T) {
	for status, want := range map[int][2]bool{400: {}, 422: {}, 408: {true, false}, 429: {true, false}, 500: {true, true}, 503: {true, true}} {
		base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "30")
			http.Error(w, "no\nsuch "+strings.Repeat("é\xff", 1000), status)
		})
		output, err := parseStep(t, post).Run(t.Context(), newCall(t, base))
		f := failureOf(t, err)
		if [2]bool{f.Retryable, f.Unknown} != want || f.RetryAfter != 30*time.Second || field(output, "status") != strconv.Itoa(status) {
			t.Errorf("%d: got %#v", status, f)
		}
		start := fmt.Sprintf("POST %s/send answered %d: no such é", strings.TrimPrefix(base, "http://"), status)
		if text := err.Error(); !strings.HasPrefix(text, start) || !utf8.ValidString(text) || len(text) > 1000 {
			t.Errorf("got %q", text)
		}
		if _, err := parseStep(t, fmt.Sprintf(`http: {url: "{{ vars.base }}", ok: [%d]}`, status)).Run(t.Context(), newCall(t, base)); err != nil {
			t.Errorf("%d is listed in ok, but got %v", status, err)
		}
	}
}

func TestChangingRequestIsSentOnceWhenAReusedConnectionDies(t *testing.T) {
	for _, yaml := range []string{post, `http: {method: DELETE, url: "{{ vars.base }}"}`, `http: {url: "{{ vars.base }}"}`} {
		var requests atomic.Int32
		call := newCall(t, serve(t, func(http.ResponseWriter, *http.Request) {
			if requests.Add(1) == 2 {
				panic(http.ErrAbortHandler)
			}
		}))
		call.Key = "k1"
		step := parseStep(t, yaml)
		if _, err := step.Run(t.Context(), call); err != nil {
			t.Fatal(err)
		}
		_, err := step.Run(t.Context(), call)
		if f := failureOf(t, err); !f.Unknown || !f.Retryable || requests.Load() != 2 {
			t.Errorf("%s: got %#v after %d requests", yaml, f, requests.Load())
		}
	}
}

func TestTimeoutLeavesTheOutcomeUnknown(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	call := newCall(t, serve(t, func(http.ResponseWriter, *http.Request) { <-release }))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := parseStep(t, post).Run(ctx, call)
	if f := failureOf(t, err); !f.Unknown || !errors.Is(err, context.DeadlineExceeded) || !strings.HasSuffix(err.Error(), "timed out") {
		t.Errorf("got %#v: %v", f, err)
	}
}

func TestRefusedConnectionHadNoEffectUnlessRedirectedTo(t *testing.T) {
	closed := httptest.NewServer(nil)
	redirecting := serve(t, http.RedirectHandler(closed.URL, http.StatusSeeOther).ServeHTTP)
	closed.Close()
	for base, unknown := range map[string]bool{closed.URL: false, redirecting: true} {
		_, err := parseStep(t, post).Run(t.Context(), newCall(t, base))
		if f := failureOf(t, err); f.Unknown != unknown || !f.Retryable || !strings.HasSuffix(err.Error(), "connection refused") {
			t.Errorf("got %#v: %v", f, err)
		}
	}
}

func TestCredentialsStayOutOfErrors(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, fmt.Sprint("saw ", r.Header, password, r.URL), http.StatusUnauthorized)
	})
	for _, yaml := range []string{
		`http: {url: "{{ vars.base }}?api_key=plum1", headers: {authorization: Bearer plum2, cookie: s=plum3, x-api-key: plum4}}`,
		`http: {url: "` + strings.Replace(base, "//", "//user:plum5@", 1) + `"}`,
	} {
		_, err := parseStep(t, yaml).Run(t.Context(), newCall(t, base))
		if text := failureOf(t, err).Error(); !strings.Contains(text, "***") || strings.Contains(text, "plum") || strings.Contains(text, "dXNlcj") {
			t.Errorf("got %s", text)
		}
	}
}

func TestLineBreakInAHeaderSendsNothing(t *testing.T) {
	call := newCall(t, serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	_, err := parseStep(t, `http: {url: "{{ vars.base }}", headers: {x-note: "{{ record.note }}"}}`).Run(t.Context(), call)
	if err == nil || !strings.Contains(err.Error(), "x-note holds a line break") {
		t.Errorf("got %v", err)
	}
}

func TestRedirects(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s%s %s", r.Method, body, r.Header.Get("X-Api-Key"), r.Referer(), r.Header.Get("Idempotency-Key"))
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", echo)
	mux.Handle("/same", http.RedirectHandler("/echo", http.StatusTemporaryRedirect))
	mux.Handle("/other", http.RedirectHandler(serve(t, echo), http.StatusPermanentRedirect))
	mux.Handle("/done", http.RedirectHandler("/echo", http.StatusSeeOther))
	mux.Handle("/moved", http.RedirectHandler("/echo", http.StatusMovedPermanently))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	call := newCall(t, serve(t, mux.ServeHTTP))
	call.Key = "k1"
	for path, want := range map[string]string{
		"same": "POST hi plum k1", "other": "POST hi  k1", "done": "GET  plum k1", "moved": "would drop the POST", "loop": "more than 10 times",
	} {
		output, err := parseStep(t, `http: {method: POST, url: "{{ vars.base }}/`+path+`", body: hi, headers: {x-api-key: plum}}`).Run(t.Context(), call)
		if got := fmt.Sprint(field(output, "body"), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestResponseIsLimitedToTenMiB(t *testing.T) {
	for size, refused := range map[int]bool{10 << 20: false, 10<<20 + 1: true} {
		_, err := parseStep(t, post).Run(t.Context(), newCall(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.Repeat("a", size))
		})))
		if (err != nil) != refused || refused && (!strings.Contains(err.Error(), "10 MiB") || failureOf(t, err).Retryable) {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}

// BenchmarkHTTP includes the server, which runs in the same process.
func BenchmarkHTTP(b *testing.B) {
	call := newCall(b, serve(b, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id":12,"email":"customer12@example.com"}`)
	}))
	call.Key = "k1"
	step := parseStep(b, post)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := step.Run(b.Context(), call); err != nil {
			b.Fatal(err)
		}
	}
}
