package steps_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/steps"
)

// connected is a call with the connection erp, and a clock that moves only when it sleeps.
func connected(t testing.TB, erp connect.Connection) (call *steps.Call, pauses *[]time.Duration) {
	erp.Name, erp.Type = "erp", connect.HTTP
	call, pauses = newCall(t, ""), new([]time.Duration)
	now := time.Now()
	call.Env.Now = func() time.Time { return now }
	call.Env.Sleep = func(_ context.Context, pause time.Duration) error {
		now, *pauses = now.Add(pause), append(*pauses, pause.Round(time.Second))
		return nil
	}
	call.Env = call.Env.With([]*connect.Connection{&erp})
	return call, pauses
}

func TestCredentialsGoOnlyToTheConnectionsOrigin(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprint(w, r.URL.Path, " ", r.Header.Get("Authorization"), r.Header.Get("X-Shop"))
	}
	home, other := serve(t, echo), serve(t, echo)
	for sent, auth := range map[string]connect.Auth{
		"Bearer plum":        {Type: connect.Bearer, Token: "plum"},
		"Basic YW5uOnBsdW0=": {Type: connect.Basic, Username: "ann", Password: "plum"},
		"plum":               {Type: connect.Header, Name: "x-shop", Value: "plum"},
	} {
		call, _ := connected(t, connect.Connection{BaseURL: home + "/v1", Auth: auth})
		for fields, want := range map[string]string{
			"url: /a":                   "/v1/a " + sent,
			"url: '" + home + "/b'":     "/b " + sent,
			"url: '/a?to=/c'":           "/c " + sent,
			"url: '" + other + "/d'":    "/d ",
			"url: '/?to=" + other + "'": "/ ",
			"url: '/?to=" + url.QueryEscape(other+"?to="+home+"/e") + "'": "/e ",
			"url: /f, headers: {host: shop.example.com}":                  "/v1/f ",
		} {
			if output, err := parseStep(t, "http: {connection: erp, "+fields+"}").Run(t.Context(), call); err != nil || field(output, "body") != want {
				t.Errorf("%s: got %q, %v; want %q", fields, field(output, "body"), err, want)
			}
		}
	}
}

func TestAFormIsNestedAndItsDataStaysData(t *testing.T) {
	call := newCall(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Header.Get("Content-Type"), " ", strings.NewReplacer("%5B", "[", "%5D", "]").Replace(string(body)))
	}))
	output, err := parseStep(t, `http:
      method: POST
      url: "{{ vars.base }}"
      form: {z: "a&b=c +é", card: "{{ record }}", lines: [{n: 1.10}, {n: true}], "tags[]": [a, b], none: null}`).Run(t.Context(), call)
	const want = "application/x-www-form-urlencoded z=a%26b%3Dc+%2B%C3%A9&card[amount]=0.1&card[id]=9007199254740993&card[note]=a%22%0D%0Ab" +
		"&lines[0][n]=1.10&lines[1][n]=true&tags[]=a&tags[]=b"
	if err != nil || field(output, "body") != want {
		t.Errorf("got %s, %v", field(output, "body"), err)
	}
	call.Scope.Record = map[string]any{"a][admin": "1"}
	if _, err := parseStep(t, `http: {method: POST, url: "{{ vars.base }}", form: {m: "{{ record }}"}}`).Run(t.Context(), call); !strings.Contains(fmt.Sprint(err), "other fields") {
		t.Errorf("got %v", err)
	}
}

const paged = "http: {connection: erp, method: POST, json: {q: 1}, records: data, paginate: {page: {param: p}}}"

// threePages answers request number busy with a 503.
func threePages(t *testing.T, busy int, seen *[]string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		*seen = append(*seen, r.FormValue("p")+string(body)+r.Header.Get("Idempotency-Key"))
		w.Header().Set("Retry-After", "40")
		if len(*seen) == busy {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, map[string]string{"1": `{"data":[1.10,{"a":2}]}`, "2": `{"data":[3]}`, "3": `{"data":[]}`}[r.FormValue("p")])
	})
}

func TestAPagedStepGivesAllRecordsAndWaitsBetweenPages(t *testing.T) {
	var seen []string
	call, pauses := connected(t, connect.Connection{BaseURL: threePages(t, 0, &seen), RateLimit: "1/m"})
	call.Key = "k"
	_ = call.Env.Wait(t.Context(), "erp") // as the engine does
	output, err := parseStep(t, paged).Run(t.Context(), call)
	if err != nil || field(output, "body") != `[1.10,{"a":2},3]` || field(output, "status") != "200" ||
		fmt.Sprint(seen, *pauses) != `[1{"q":1}k 2{"q":1}k-2 3{"q":1}k-3] [1m1s 1m1s]` {
		t.Errorf("got %v, %v after %v and pauses %v", output, err, seen, *pauses)
	}
}

func TestOnlyTheLaterPagesOfAReadingStepAreTriedAgain(t *testing.T) {
	for _, c := range []struct {
		busy     int
		key      string
		timeout  time.Duration
		requests int
	}{{2, "", time.Minute, 4}, {1, "", time.Minute, 1}, {2, "k", time.Minute, 2}, {2, "", 30 * time.Second, 2}} {
		var seen []string
		call, pauses := connected(t, connect.Connection{BaseURL: threePages(t, c.busy, &seen)})
		call.Key = c.key
		ctx, cancel := context.WithTimeout(t.Context(), c.timeout)
		output, err := parseStep(t, paged).Run(ctx, call)
		if cancel(); len(seen) != c.requests || (err == nil) != (fmt.Sprint(*pauses) == "[40s]") {
			t.Fatalf("%v: got %v after %v and pauses %v", c, err, seen, *pauses)
		}
		if c.requests == 4 {
			continue
		}
		if f := failureOf(t, err); !f.Retryable || f.RetryAfter != 40*time.Second || field(output, "status") != "503" || field(output, "body") != "" {
			t.Errorf("%v: got %v, %#v", c, output, f)
		}
	}
}

func TestAllPagesOfAStepShareItsLimit(t *testing.T) {
	call, _ := connected(t, connect.Connection{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"data":["%s%s"]}`, r.FormValue("p"), strings.Repeat("a", 4<<20))
	})})
	if _, err := parseStep(t, paged).Run(t.Context(), call); !strings.Contains(fmt.Sprint(err), "10 MiB") || failureOf(t, err).Retryable {
		t.Errorf("got %v", err)
	}
}
