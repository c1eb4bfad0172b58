package connect

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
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
func (e *Env) Refused(connection string, request *http.Request, response *http.Response, body string) *Error {
	message := fmt.Sprintf("%s answered %d", Name(request), response.StatusCode)
	if excerpt := e.Quote(request, body); excerpt != "" {
		message += ": " + excerpt
	}
	if status := response.StatusCode; status == http.StatusUnauthorized || status == http.StatusForbidden {
		if l := e.job.links[connection]; l != nil && l.header != "" && l.home != nil && response.Request.Header[l.header] == nil {
			message += fmt.Sprintf(" (it was sent without the credentials of %s, which go only to %s://%s)", l.Name, l.home.Scheme, l.home.Host)
		}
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
