package behaviour

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// call is a request that the office got.
type call struct {
	Path, Key string
	ID        int
	Body      string
	Header    http.Header
	Query     map[string][]string
	At        time.Time
}

// answer is what the office says: a status and a JSON body.
type answer struct {
	status int
	body   string
	header map[string]string
}

func ok(body string) answer     { return answer{status: 200, body: body} }
func refused(status int) answer { return answer{status: status, body: `{"error":"no"}`} }

// office is the outside system. It notes every call, and answers {} unless a route says otherwise.
type office struct {
	*httptest.Server
	mu     sync.Mutex
	routes map[string]func(call) answer
	log    []call
	done   chan struct{}
}

func newOffice(t *testing.T, now func() time.Time) *office {
	o := &office{routes: map[string]func(call) answer{}, done: make(chan struct{})}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		var fields struct{ ID int }
		_ = json.Unmarshal(body, &fields)
		c := call{r.URL.Path[1:], r.Header.Get("Idempotency-Key"), fields.ID, string(body), r.Header, r.URL.Query(), now()}
		o.mu.Lock()
		o.log = append(o.log, c)
		route := o.routes[c.Path]
		o.mu.Unlock()
		a := ok("{}")
		if route != nil {
			a = route(c)
		}
		w.Header().Set("Content-Type", "application/json")
		for name, value := range a.header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(a.status)
		fmt.Fprint(w, a.body)
	}))
	t.Cleanup(func() {
		close(o.done)
		o.Close()
	})
	return o
}

func (o *office) route(path string, handle func(call) answer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.routes[path] = handle
}

func (o *office) always(path string, a answer) { o.route(path, func(call) answer { return a }) }

// reject refuses the calls about some ids, and takes the rest.
func (o *office) reject(path string, ids ...int) {
	o.route(path, func(c call) answer {
		if slices.Contains(ids, c.ID) {
			return refused(422)
		}
		return ok("{}")
	})
}

// hold keeps the calls about ids from `from` on unanswered until release is called.
func (o *office) hold(path string, from int) (release func()) {
	gate := make(chan struct{})
	o.route(path, func(c call) answer {
		if c.ID >= from {
			select {
			case <-gate:
			case <-o.done:
			}
		}
		return ok("{}")
	})
	return sync.OnceFunc(func() { close(gate) })
}

func (o *office) calls(path string) []call {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.log), func(c call) bool { return c.Path != path })
}

// ids are the ids posted to a path, sorted, with repeats.
func (o *office) ids(path string) []int {
	ids := []int{}
	for _, c := range o.calls(path) {
		ids = append(ids, c.ID)
	}
	slices.Sort(ids)
	return ids
}
