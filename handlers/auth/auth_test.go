package auth_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/database"
	"github.com/baton/baton/models/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T) *database.DB {
	db := must(database.OpenSQLite(t.Context(), t.TempDir()))
	t.Cleanup(func() { db.Close() })
	return db
}

func TestCookieSignsInUntilSignOut(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	for publicURL, secure := range map[string]bool{"http://localhost:8080": false, "https://baton.example.com": true} {
		people := accounts.New(open(t), nil)
		guard, router := auth.New(people, "", publicURL), gin.New()
		router.GET("/enter", func(c *gin.Context) {
			guard.StartSession(c, must(people.Enter(t.Context(), must(people.DemoToken(t.Context())))))
		})
		router.Any("/history", guard.Pages(), func(c *gin.Context) {
			c.String(http.StatusOK, "%s %s", auth.UserOf(c.Request.Context()).Email, auth.ActorOf(c.Request.Context()).Role)
		})
		router.POST("/sign-out", func(c *gin.Context) { must(0, guard.EndSession(c)) })
		ask := func(method, path string, cookies ...*http.Cookie) *httptest.ResponseRecorder {
			request, answer := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
			for _, cookie := range cookies {
				request.AddCookie(cookie)
			}
			router.ServeHTTP(answer, request)
			return answer
		}

		cookie := must(http.ParseSetCookie(ask("GET", "/enter").Header().Get("Set-Cookie")))
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != secure || cookie.Path != "/" {
			t.Errorf("%s: the cookie is %v", publicURL, cookie)
		}
		if got := ask("GET", "/history", cookie).Body.String(); got != "demo@example.com admin" {
			t.Errorf("signed in as %q", got)
		}
		if cleared := must(http.ParseSetCookie(ask("POST", "/sign-out", cookie).Header().Get("Set-Cookie"))); cleared.MaxAge >= 0 {
			t.Errorf("signing out set %v", cleared)
		}
		for method, want := range map[string]string{"GET": "/sign-in?next=%2Fhistory%3Fstatus%3Dfailed", "POST": "/sign-in?next=%2F"} {
			answer := ask(method, "/history?status=failed", cookie)
			if answer.Code != http.StatusSeeOther || answer.Header().Get("Location") != want || strings.Contains(answer.Body.String(), "admin") {
				t.Errorf("%s when signed out: %d to %q", method, answer.Code, answer.Header().Get("Location"))
			}
		}
	}
}

func TestOnlyTheAdminTokenIsABearer(t *testing.T) {
	for _, c := range []struct {
		token, header string
		admin         bool
	}{
		{"secret", "Bearer secret", true}, {"secret", "bearer  secret", true},
		{"secret", "Bearer secre", false}, {"secret", "Basic secret", false}, {"secret", "secret", false}, {"secret", "", false},
		{"", "Bearer ", false}, {"", "", false},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.Header.Set("Authorization", c.header)
		ctx, err := auth.New(nil, c.token, "").Bearer(request)
		if c.admin && (err != nil || !auth.ActorOf(ctx).Can(accounts.Admin)) || !c.admin && auth.StatusOf(err) != http.StatusUnauthorized {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestErrorsShowTheirMessageButNoInternals(t *testing.T) {
	store, cycle := models.NewStore(open(t), models.Hooks{}), models.Cycle{ID: models.NewID()}
	duplicate := store.Write(t.Context(), func(tx *models.Tx) error { must(0, tx.AddCycle(cycle)); return tx.AddCycle(cycle) })
	for _, c := range []struct {
		err     error
		status  int
		message string
	}{
		{fault.Errorf(fault.Invalid, "bad"), 422, "bad"},
		{fmt.Errorf("reading: %w", fault.Errorf(fault.NotFound, "gone")), 404, "reading: gone"},
		{fault.Errorf(fault.Forbidden, "no"), 403, "no"},
		{fault.Errorf(fault.Forbidden, "%w", accounts.ErrThrottled), 429, "too many attempts"},
		{duplicate, 409, "it exists already"},
		{fault.Errorf(fault.Invalid, "reading the form: %w", &http.MaxBytesError{Limit: 10 << 20}), 413, "the request is over the limit of 10 MiB"},
		{fault.Errorf(fault.Unavailable, "dial tcp db.example.com"), 503, "Baton cannot reach its database or queue just now; try again in a moment"},
		{errors.New("index out of range"), 500, "something went wrong inside Baton; its log has the details"},
	} {
		if status, message := auth.StatusOf(c.err), auth.MessageOf(c.err); status != c.status || message != c.message {
			t.Errorf("%v: got %d %q, want %d %q", c.err, status, message, c.status, c.message)
		}
	}
}
