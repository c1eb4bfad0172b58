package connect

import (
	"context"
	"fmt"
	"net/http"
)

// Probe asks for the base address of one of the job's HTTP connections, signed in, and says how it was answered.
// Many APIs have nothing there, so only a refusal of the credentials or a server's fault is an error.
func (e *Env) Probe(ctx context.Context, connection string) (string, error) {
	request, err := (&Request{Connection: connection}).Build(ctx, e, nil, "")
	if err != nil {
		return "", err
	}
	response, err := e.Send(connection, request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	status := response.StatusCode
	if status == http.StatusUnauthorized || status == http.StatusForbidden || status >= http.StatusInternalServerError {
		return "", e.Refused(connection, request, response, Peek(response.Body))
	}
	found := fmt.Sprintf("%s answered %d", Name(request), status)
	switch l := e.job.links[connection]; {
	case l.tokens != nil:
		return "a token was issued, and " + found, nil
	case l.header != "" && (status >= http.StatusBadRequest || response.Request.Header[l.header] == nil):
		return found + "; the server is there, but that does not show whether it accepts the credentials", nil
	default:
		return found, nil
	}
}
