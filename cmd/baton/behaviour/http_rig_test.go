package behaviour

import (
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"

	"github.com/baton/baton/models"
)

// visitor uses a rig's endpoints with the admin token, and its pages as the first admin.
type visitor struct {
	*rig
	handler http.Handler
	session string
}

func (r *rig) visitor() *visitor {
	r.AdminToken = strings.Repeat("t", 32)
	return &visitor{rig: r, handler: must(r.Handler())}
}

// reply is the body of an answer.
type reply struct {
	r    *rig
	body string
}

func (v *visitor) send(request *http.Request, status int) reply {
	v.t.Helper()
	recorder := httptest.NewRecorder()
	v.handler.ServeHTTP(recorder, request)
	if recorder.Code != status {
		v.t.Fatalf("%s %s: got %d, want %d: %s", request.Method, request.URL, recorder.Code, status, reply{body: recorder.Body.String()}.words().body)
	}
	return reply{v.rig, recorder.Body.String()}
}

// api calls an endpoint, given as method and path.
func (v *visitor) api(at, body string, status int) reply {
	v.t.Helper()
	method, path, _ := strings.Cut(at, " ")
	request := httptest.NewRequest(method, "/api/v1"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+v.AdminToken)
	return v.send(request, status)
}

func (v *visitor) browse(method, path, form string, status int) reply {
	v.t.Helper()
	if v.session == "" {
		v.session = must(v.Accounts.CompleteSetup(v.ctx, must(v.Accounts.SetupToken(v.ctx)), admin.Name, "three unrelated words"))
	}
	request := httptest.NewRequest(method, path, strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.AddCookie(&http.Cookie{Name: "baton_session", Value: v.session})
	return v.send(request, status)
}

func (v *visitor) page(path string) reply {
	v.t.Helper()
	return v.browse(http.MethodGet, path, "", http.StatusOK)
}

func (v *visitor) submit(path, form string, status int) reply {
	v.t.Helper()
	return v.browse(http.MethodPost, path, form, status)
}

var markup = regexp.MustCompile(`(?s)^.*<main[^>]*>|</?(a|time)\b[^>]*>|(<[^>]*>)`)

// words is a page's main text as it is read, with single spaces.
func (p reply) words() reply {
	text := markup.ReplaceAllStringFunc(p.body, func(tag string) string {
		if markup.FindStringSubmatch(tag)[1] != "" {
			return ""
		}
		return " "
	})
	return reply{p.r, strings.Join(strings.Fields(html.UnescapeString(text)), " ")}
}

func (p reply) has(parts ...string) reply {
	p.r.t.Helper()
	p.r.says(p.body, parts...)
	return p
}

func (p reply) lacks(parts ...string) reply {
	p.r.t.Helper()
	for _, part := range parts {
		if strings.Contains(p.body, part) {
			p.r.t.Fatalf("%q says %q", p.body, part)
		}
	}
	return p
}

func decoded[T any](p reply) (value T) {
	check(json.Unmarshal([]byte(p.body), &value))
	return value
}

// job is the job that an endpoint answered with.
func (p reply) job() models.Job { return models.Job{ID: decoded[struct{ ID models.ID }](p).ID} }

func pathOf(run models.Run) string { return "/runs/" + run.ID.String() }

// mended waits for a run's newest Resume or Requeue to finish.
func (r *rig) mended(run models.Run) models.Run {
	r.t.Helper()
	return r.await(models.Job{ID: must(r.read().Run(run.ID)).MendJobID})
}
