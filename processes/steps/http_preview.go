package steps

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/baton/baton/processes/connect"
)

// Preview gives {method, url, headers, body}. It fetches no token, and shows no header or parameter that is named as a credential.
func (h *HTTP) Preview(ctx context.Context, call *Call) (any, error) {
	request, err := h.request(ctx, call)
	if err != nil {
		return nil, err
	}
	headers := headerData(request.Header)
	for name := range headers {
		if connect.IsSecretHeader(name) {
			headers[name] = connect.Masked
		}
	}
	if name := call.Env.SignInHeader(h.Connection, request); name != "" {
		headers[strings.ToLower(name)] = connect.Masked
	}
	if request.Host != "" {
		headers["host"] = request.Host
	}
	sent := map[string]any{"method": request.Method, "url": shownURL(*request.URL), "headers": headers}
	if request.Body != nil {
		sent["body"], err = shownBody(request)
	}
	return sent, err
}

func shownURL(u url.URL) string {
	parameters := strings.Split(u.RawQuery, "&")
	for i, parameter := range parameters {
		if name, _, _ := strings.Cut(parameter, "="); connect.IsSecretParameter(name) {
			parameters[i] = name + "=" + connect.Masked
		}
	}
	u.RawQuery, u.Fragment = strings.Join(parameters, "&"), ""
	return u.String()
}

// shownBody gives JSON as data, and any other body as the text that it is.
func shownBody(request *http.Request) (any, error) {
	body, err := io.ReadAll(request.Body)
	if !strings.Contains(request.Header.Get("Content-Type"), "json") {
		return string(body), err
	}
	return bodyData(request.Header, body), err
}
