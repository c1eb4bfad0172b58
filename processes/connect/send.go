package connect

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/baton/baton/processes/expression"
)

const maxRetryAfter = time.Hour

// Error is a request that got no answer, a broken one, or a refusal. Its text
// holds neither the query nor the request's credentials.
type Error struct {
	// Status is 0 unless a whole answer came.
	Status     int
	RetryAfter time.Duration
	// Unsent is set when the request cannot have reached the server.
	Unsent bool
	// Lasting is set when another attempt would end the same way.
	Lasting bool

	message string
	cause   error
}

func (e *Error) Error() string { return e.message }

func (e *Error) Unwrap() error { return e.cause }

// Name is how messages refer to a request: "POST host/path".
func Name(request *http.Request) string {
	return request.Method + " " + expression.Excerpt(request.URL.Host+request.URL.EscapedPath(), 200)
}

// Send makes one attempt and follows redirects. Its error is an *Error.
func (e *Env) Send(request *http.Request) (*http.Response, error) {
	client := e.pooled
	keyed := request.Header[keyHeader] != nil //nolint:staticcheck // See keyHeader.
	if keyed && (onlyReads(request.Method) || request.Method == http.MethodOptions) {
		// net/http repeats these methods on a dead reused connection, even when they change something.
		client = e.fresh
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, e.Broken(request, err)
	}
	return response, nil
}

// Broken describes a failure to send the request or to read its answer.
func (e *Env) Broken(request *http.Request, err error) *Error {
	redirected := false
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err, redirected = wrapper.Err, wrapper.URL != request.URL.String()
	}
	operation, _ := errors.AsType[*net.OpError](err)
	certificate, _ := errors.AsType[*tls.CertificateVerificationError](err)
	return &Error{
		Unsent:  !redirected && (certificate != nil || operation != nil && operation.Op == "dial"),
		Lasting: certificate != nil || isRefusal(err),
		message: Name(request) + " failed: " + e.Quote(request, reason(err)),
		cause:   err,
	}
}

// reason leaves out port numbers, so that one cause reads the same for every record.
func reason(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return "no host is named " + lookup.Name
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "timed out"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return "the connection was cut before the answer was complete"
	default:
		return err.Error()
	}
}

// Refused describes an answer whose status is a failure, given the start of its body.
func (e *Env) Refused(request *http.Request, response *http.Response, body string) *Error {
	message := fmt.Sprintf("%s answered %d", Name(request), response.StatusCode)
	if excerpt := e.Quote(request, body); excerpt != "" {
		message += ": " + excerpt
	}
	return &Error{Status: response.StatusCode, RetryAfter: retryAfter(response.Header.Get("Retry-After"), e.Now()), message: message}
}

func retryAfter(header string, now time.Time) time.Duration {
	var wait time.Duration
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		wait = time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	} else if at, err := http.ParseTime(header); err == nil {
		wait = at.Sub(now)
	}
	return min(max(wait, 0), maxRetryAfter)
}

var (
	secretName = regexp.MustCompile(`(?i)auth|cookie|token|secret|passw|signature|api.?key|^key$`)
	markup     = regexp.MustCompile(`(?is)<style.*?</style>|<script.*?</script>|<[^>]*>`)
)

// Quote gives a short line of what a server said, without any credential of the request that it echoes.
func (e *Env) Quote(request *http.Request, text string) string {
	text = e.Mask().Text(text[:min(len(text), 64<<10)])
	for _, secret := range secrets(request) {
		text = strings.ReplaceAll(text, secret, "***")
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		text = markup.ReplaceAllString(text, " ")
	}
	return expression.Excerpt(text, 300)
}

// secrets lists the request's credentials in the forms a server may echo them, longest first.
func secrets(request *http.Request) []string {
	var found []string
	for _, set := range []map[string][]string{request.Header, request.URL.Query()} {
		for name, values := range set {
			if secretName.MatchString(name) {
				found = append(found, values...)
			}
		}
	}
	if _, token, ok := strings.Cut(request.Header.Get("Authorization"), " "); ok {
		found = append(found, token)
		if pair, err := base64.StdEncoding.DecodeString(token); err == nil {
			_, password, _ := strings.Cut(string(pair), ":")
			found = append(found, string(pair), password)
		}
	}
	for _, cookie := range request.Cookies() {
		found = append(found, cookie.Value)
	}
	for _, secret := range found {
		quoted := strconv.Quote(secret)
		found = append(found, escapeQuery(secret), quoted[1:len(quoted)-1], strings.ReplaceAll(secret, "/", `\/`))
	}
	// Masking every "1" for a cookie of that value would leave nothing readable.
	found = slices.DeleteFunc(found, func(secret string) bool { return len(secret) < 4 })
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	return found
}
