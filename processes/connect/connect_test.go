package connect

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/processes/expression"
)

func TestGuardRefusesLinkLocalAddresses(t *testing.T) {
	for address, refused := range map[string]bool{
		"169.254.1.2:80": true, "[::ffff:169.254.1.2]:80": true, "[fe80::1%eth0]:443": true, "[fd00:ec2::254]:80": true,
		"127.0.0.1:80": false, "10.1.2.3:443": false, "[::1]:80": false, "192.0.2.1:80": false,
	} {
		if err := guard("tcp", address, nil); isRefusal(err) != refused || (err != nil) != refused {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestValuesAreEscapedForWhereTheyLand(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{"http://h/c/{{ record }}/x", "a/b?c#d", "http://h/c/a%2Fb%3Fc%23d/x"},
		{"http://h/c/{{ record }}", "../x", "http://h/c/..%2Fx"},
		{"http://h/c/{{ record }}", "%2e%2e", "http://h/c/%252e%252e"},
		{"http://h/é 5%/{{ record }}?q=a b", "a/b", "http://h/%C3%A9%205%25/a%2Fb?q=a%20b"},
		{"http://h/?q={{ record }}&r=1", "a&b=c +é", "http://h/?q=a%26b%3Dc%20%2B%C3%A9&r=1"},
		{"http://h?q={{ record }}", "", "http://h?q="},
		{"{{ record }}", "https://h/a%2Fb?c=d&e", "https://h/a%2Fb?c=d&e"},
		{"{{ record }}/c/{{ 'a/b' }}\n", "https://h/v1/", "https://h/v1/c/a%2Fb"},
		{"https://{{ record }}.example.com/", "shop-1", "https://shop-1.example.com/"},
		{"http://{{ record }}/a", "h:8080", "http://h:8080/a"},
		{"http://h/c/{{ record }}/x", "..", `gives ".."`},
		{"http://h/c/{{ record }}{{ record }}", ".", `gives ".."`},
		{"http://h/c/{{ record }}?a", "", `gives ""`},
		{"https://{{ record }}.example.com/", "other.test/", "would change the url's host"},
		{"https://example.com{{ record }}", ".other.test", "would change the url's host"},
		{"https://example.com{{ record }}", "@other.test", "would change the url's host"},
		{"{{ record }}", "file:///a", "must start with http://"},
		{"{{ record }}", "http://user:plum@h:x/", "cannot be read"},
	} {
		template, err := expression.ParseTemplate(c.template)
		if err != nil {
			t.Fatal(err)
		}
		u, err := renderURL("", template, &expression.Scope{Record: c.value})
		if err == nil && u.String() != c.want || err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "plum")) {
			t.Errorf("%s with %q: got %v, %v; want %s", c.template, c.value, u, err, c.want)
		}
	}
}

func TestRetryAfterIsSecondsOrADateUpToAnHour(t *testing.T) {
	now := time.Date(2027, 1, 31, 12, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"30": 30 * time.Second, "": 0, "soon": 0, "-1": 0, "NaN": 0, "99999999999999999999": time.Hour,
		now.Add(time.Minute).Format(http.TimeFormat):  time.Minute,
		now.Add(-time.Minute).Format(http.TimeFormat): 0,
	} {
		if got := retryAfter(header, now); got != want {
			t.Errorf("%q gave %v, want %v", header, got, want)
		}
	}
}

func TestARelativeURLGoesBelowTheBase(t *testing.T) {
	for _, c := range [][4]string{
		{"https://h/v1", "/a/{{ record }}", "x/y", "https://h/v1/a/x%2Fy"},
		{"https://h/v1/", "a?next=http://g/", "", "https://h/v1/a?next=http://g/"},
		{"https://h/v1", "?q={{ record }}", "a&b", "https://h/v1?q=a%26b"},
		{"https://h/hook/", "", "", "https://h/hook/"},
		{"https://h", "/{{ record }}", "@g", "https://h/@g"},
		{"https://h", "{{ record }}", "@g/a", "https://h/@g/a"},
		{"https://h", "{{ record }}", "//g/a", "https://h//g/a"},
		{"https://h/v1", "{{ record }}/b", "/a/", "https://h/v1/a/b"},
		{"https://h/v1", "{{ record }}", "https://g/a", "https://g/a"},
		{"https://h/v1", "{{ record }}", "a/../../admin", "another path"},
		{"https://h/v1", "{{ record }}", "%2E%2e?a", "another path"},
		{"https://h/v1", "{{ record }}/b", "", "another path"},
	} {
		template, _ := expression.ParseTemplate(c[1])
		u, err := renderURL(c[0], template, &expression.Scope{Record: c[2]})
		if err == nil && u.String() != c[3] || err != nil && !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q: got %v, %v", c, u, err)
		}
	}
}

func TestAnErrorQuotesTheServersOwnWords(t *testing.T) {
	env := NewEnv().With([]*Connection{{Name: "erp", Type: HTTP, Auth: Auth{Type: Header, Name: "X-Shop", Value: "plum/4471"}}})
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	for body, want := range map[string]string{
		`{"error": "no such invoice", "id": 7}`:                                  "no such invoice",
		`{"error": {"type": "card_error", "message": "Caf\u00e9 is closed"}}`:    "Café is closed",
		`{"title": "Not Found", "status": 404, "detail": "no invoice 7"}`:        "Not Found: no invoice 7",
		`{"Message": "denied", "error": "denied"}`:                               "denied",
		`{"error": true, "errorMessage": "denied"}`:                              "denied",
		`{"errors": [{"message": "a"}, {"field": "due", "detail": "b"}, "c"]}`:   "a; due: b; c",
		`{"message": "Invalid", "errors": {"email": ["is taken"], "a": "is 0"}}`: "Invalid: a: is 0; email: is taken",
		`{"code": 17}`:                         `{"code": 17}`,
		`{"error": "cut`:                       `{"error": "cut`,
		`{"error": "\u0070lum\/4471"}`:         "***",
		strings.Repeat("a", 297) + "plum/4471": strings.Repeat("a", 297) + "***",
	} {
		if got := env.Quote(request, body); got != want {
			t.Errorf("%s gave %s", body, got)
		}
	}
}
