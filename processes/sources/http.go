package sources

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/transform"

	"github.com/baton/baton/processes/connect"
)

// HTTP fetches a list from a JSON answer.
type HTTP struct {
	connect.Request
	Records string `field:"records" doc:"Dotted path to the list; left out when the body is the list"`
}

// Validate finds what would fail every fetch.
func (h *HTTP) Validate() error {
	if h.Records != "" && (slices.Contains(strings.Split(h.Records, "."), "") || strings.Contains(h.Records, "{{")) {
		return errors.New(`"records" must be a dotted path such as data.items`)
	}
	return h.Request.Validate()
}

// Fetch streams the records out of the answer.
func (h *HTTP) Fetch(ctx context.Context, call *Call, emit func([]byte) error) error {
	return withAttempts(ctx, call.Env, emit, func(emit func([]byte) error) error { return h.page(ctx, call, emit) })
}

func (h *HTTP) page(ctx context.Context, call *Call, emit func([]byte) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	request, err := h.Build(ctx, call.Scope, "")
	if err != nil {
		return err
	}
	if request.Header.Get("Accept") == "" {
		request.Header.Set("Accept", "application/json, */*;q=0.1")
	}
	body := &watchedBody{limit: call.Env.Stall}
	body.timer = time.AfterFunc(body.limit, func() { cancel(fmt.Errorf("the server sent nothing for %s", body.limit)) })
	response, err := call.Env.Send(request)
	body.timer.Stop()
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body.input = response.Body
	text := bufio.NewReaderSize(transform.NewReader(body, connect.Decoder(response.Header)), 32<<10)
	switch {
	case !h.Accepts(response.StatusCode):
		return call.Env.Refused(request, response, connect.Peek(text))
	case response.StatusCode == http.StatusNoContent || response.StatusCode >= http.StatusBadRequest:
		return nil
	case response.ContentLength > maxPage:
		err = errPageTooLarge
	default:
		if err = expectJSON(call.Env, request, text); err == nil {
			err = newJSONPage(text).records(ctx, h.Records, emit)
		}
	}
	if body.err != nil {
		return call.Env.Broken(request, body.err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", connect.Name(request), err)
	}
	return nil
}

// expectJSON names what came instead, which is often a sign-in page.
func expectJSON(env *connect.Env, request *http.Request, text *bufio.Reader) error {
	start, err := text.Peek(64)
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0 && err != nil:
		return errors.New("the answer is empty, where JSON was due")
	case len(start) == 0 || start[0] == '{' || start[0] == '[':
		return nil
	case start[0] == '<':
		return fmt.Errorf("the answer is HTML or XML, not JSON: %s", env.Quote(request, connect.Peek(text)))
	default:
		return fmt.Errorf("the answer is not a JSON list or object: %s", env.Quote(request, connect.Peek(text)))
	}
}

// watchedBody runs its timer only while waiting for the server, so neither a
// long download nor a slow store counts as a stall. It keeps the first read error.
type watchedBody struct {
	input io.Reader
	timer *time.Timer
	limit time.Duration
	err   error
}

func (w *watchedBody) Read(buffer []byte) (int, error) {
	w.timer.Reset(w.limit)
	n, err := w.input.Read(buffer)
	w.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) && w.err == nil {
		w.err = err
	}
	return n, err
}
