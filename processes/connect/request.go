package connect

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/baton/baton/processes/expression"
)

// keyHeader is in lower case on purpose. When net/http finds the usual spelling
// it silently sends a request again after a reused connection dies, and a server
// that ignores the key would act twice. Whether to repeat is the process's choice.
const keyHeader = "idempotency-key"

// Request is the part of a process file that describes an HTTP request.
type Request struct {
	Connection string              `field:"connection" connects:"http" doc:"Gives the base address, the credentials and the rate limit"`
	Method     string              `field:"method" enum:"GET,HEAD,POST,PUT,PATCH,DELETE,OPTIONS" doc:"GET unless given"`
	URL        expression.Template `field:"url,filled" doc:"The address, or a path below that of the connection; values are escaped for where they land"`
	Query      expression.Fields   `field:"query" computed:"true" doc:"Parameters added to the address"`
	Headers    expression.Fields   `field:"headers" doc:"Request headers"`
	JSON       expression.Tree     `field:"json" doc:"A body sent as JSON"`
	Form       expression.Fields   `field:"form" computed:"true" doc:"A body sent as a form, nested as a[b]"`
	Body       expression.Template `field:"body" doc:"A body written as text; values are escaped for its Content-Type"`
	OK         []int               `field:"ok" min:"100" max:"599" doc:"Statuses of 400 and above that are no failure"`
}

// Validate finds what would fail for every record.
func (r *Request) Validate() error {
	var bodies []string
	for name, given := range map[string]bool{"json": !r.JSON.IsZero(), "form": r.Form != nil, "body": !r.Body.IsZero()} {
		if given {
			bodies = append(bodies, name)
		}
	}
	if slices.Sort(bodies); len(bodies) > 1 {
		return fmt.Errorf("give either %q or %q, not both", bodies[0], bodies[1])
	}
	if len(bodies) > 0 && r.Method == "" {
		return errors.New(`a request with a body needs a "method", such as POST`)
	}
	for _, header := range r.Headers {
		if !httpguts.ValidHeaderFieldName(header.Name) {
			return fmt.Errorf("%q cannot be the name of a header", header.Name)
		}
	}
	return r.validateURL()
}

func (r *Request) validateURL() error {
	parts := r.URL.Parts()
	if len(parts) == 0 && r.Connection == "" {
		return errors.New(`"http" needs "url"`)
	}
	if len(parts) == 0 || !parts[0].Expr.IsZero() {
		return nil
	}
	start := strings.TrimSpace(parts[0].Text)
	if r.Connection != "" && !hasScheme(start) {
		return nil
	}
	if len(parts) > 1 && pathStart(start) == len(start) {
		scheme, _, _ := strings.Cut(start, "://")
		start = scheme + "://host"
	}
	_, err := parseURL(start)
	if err != nil && strings.HasPrefix(start, "/") {
		return fmt.Errorf(`%w, unless a "connection" gives them`, err)
	}
	return err
}

// Changes reports whether the method is one that changes something.
func (r *Request) Changes() bool { return !onlyReads(r.Method) }

func onlyReads(method string) bool {
	return method == "" || method == http.MethodGet || method == http.MethodHead
}

// Accepts reports whether an answer's status counts as success.
func (r *Request) Accepts(status int) bool {
	return status < http.StatusBadRequest || slices.Contains(r.OK, status)
}

// Build fills in the templates. A key is sent as Idempotency-Key unless the file sets that header.
func (r *Request) Build(ctx context.Context, env *Env, scope *expression.Scope, key string) (*http.Request, error) {
	var base string
	if r.Connection != "" {
		l, err := env.linkTo(r.Connection)
		if err != nil {
			return nil, err
		}
		base = l.BaseURL
	}
	u, err := renderURL(base, r.URL, scope)
	if err != nil {
		return nil, err
	}
	if err := addQuery(u, r.Query, scope); err != nil {
		return nil, err
	}
	request := http.Request{Method: cmp.Or(r.Method, http.MethodGet), URL: u, Header: http.Header{"User-Agent": {"Baton"}}}
	if key != "" {
		request.Header[keyHeader] = []string{key}
	}
	if u.User != nil {
		password, _ := u.User.Password()
		request.SetBasicAuth(u.User.Username(), password)
		u.User = nil
	}
	if err := r.addHeaders(&request, scope); err != nil {
		return nil, err
	}
	if err := r.addBody(&request, scope); err != nil {
		return nil, err
	}
	return request.WithContext(ctx), nil
}

// addBody follows addHeaders, since the file's Content-Type wins and says how values are escaped.
func (r *Request) addBody(request *http.Request, scope *expression.Scope) error {
	var body []byte
	var usualType string
	switch {
	case !r.JSON.IsZero():
		v, err := r.JSON.Eval(scope)
		if err != nil {
			return err
		}
		if body, err = expression.Encode(v); err != nil {
			return err
		}
		usualType = "application/json"
	case r.Form != nil:
		var err error
		if body, err = encodeForm(r.Form, scope); err != nil {
			return err
		}
		usualType = formType
	case !r.Body.IsZero():
		text, err := renderBody(r.Body, request.Header.Get("Content-Type"), scope)
		if err != nil {
			return err
		}
		body, usualType = []byte(text), "text/plain; charset=utf-8"
	}
	if usualType != "" && request.Header["Content-Type"] == nil {
		request.Header["Content-Type"] = []string{usualType}
	}
	if len(body) > 0 {
		request.ContentLength = int64(len(body))
		request.Body = io.NopCloser(bytes.NewReader(body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	}
	return nil
}

func (r *Request) addHeaders(request *http.Request, scope *expression.Scope) error {
	for _, header := range r.Headers {
		v, err := header.Value.Eval(scope)
		if err != nil {
			return err
		}
		if v == nil {
			continue
		}
		text := expression.Text(v)
		if !httpguts.ValidHeaderFieldValue(text) {
			return fmt.Errorf("the header %s holds a line break or another control character", header.Name)
		}
		switch name := http.CanonicalHeaderKey(header.Name); name {
		case "Host":
			request.Host = text
		case "Accept-Encoding": // The client asks for gzip itself, and unpacks only then.
		case "Idempotency-Key", "X-Idempotency-Key":
			request.Header[strings.ToLower(name)] = []string{text}
		default:
			request.Header[name] = []string{text}
		}
	}
	return nil
}
