package sources

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"golang.org/x/text/transform"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// read makes one attempt at one page. cancel ends the request.
func (w *Walk) read(request *http.Request, cancel context.CancelCauseFunc) error {
	body := &watchedBody{limit: w.Env.Stall}
	body.timer = time.AfterFunc(body.limit, func() { cancel(fmt.Errorf("the server sent nothing for %s", body.limit)) })
	request = request.WithContext(connect.WithRest(request.Context(), body.rest))
	response, err := w.Env.Send(w.Request.Connection, request)
	body.timer.Stop()
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	w.Last, body.input = response, response.Body
	switch format := w.table.formatOf(response); {
	case !w.Request.Accepts(response.StatusCode):
		return w.Env.Refused(w.Request.Connection, request, response, connect.Peek(textOf(response, body)))
	case response.StatusCode == http.StatusNoContent || response.StatusCode >= http.StatusBadRequest:
		return nil
	case response.ContentLength > maxPage:
		err = errPageTooLarge
	case format == jsonFormat || w.needsJSON():
		err = w.readJSON(request, bufio.NewReader(w.table.text(response, body)))
	default:
		err = w.readTable(request, format, body)
	}
	if body.err != nil {
		return w.Env.Broken(request, body.err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", connect.Name(request), err)
	}
	return nil
}

func textOf(response *http.Response, body io.Reader) io.Reader {
	return transform.NewReader(body, connect.Decoder(response.Header))
}

func (w *Walk) readJSON(request *http.Request, text *bufio.Reader) (err error) {
	// A server that is asked for a page past its last may give null for the list.
	s := &search{path: w.Records, wanted: w.Paginate.paths(), emit: w.out.record, allowNull: w.Page > 1 && !w.promised}
	complaints := []string{"error", "errors"}
	if s.allowNull {
		s.wanted = append(s.wanted, complaints...)
	}
	if err := w.expectJSON(request, text, s.allowNull); err != nil {
		return err
	}
	if w.outline, err = newJSONPage(text).outline(request.Context(), s); err != nil || !s.sawNull {
		return err
	}
	for _, name := range complaints {
		if said := expression.Text(w.outline[name]); said != "" && said != "false" && said != "[]" {
			return fmt.Errorf("the answer has an error in place of the records: %s", w.Env.Quote(request, said))
		}
	}
	return nil
}

// expectJSON names what came instead, which is often a sign-in page.
func (w *Walk) expectJSON(request *http.Request, text *bufio.Reader, allowNull bool) error {
	start, err := text.Peek(64)
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0 && err != nil:
		return errors.New("the answer is empty, where JSON was due")
	case len(start) == 0 || start[0] == '{' || start[0] == '[' || allowNull && string(start) == "null":
		return nil
	case start[0] == '<':
		return fmt.Errorf("the answer is HTML or XML, not JSON: %s", w.Env.Quote(request, connect.Peek(text)))
	}
	hint := ""
	if w.table != nil && !w.needsJSON() {
		hint = " (if it is a table, set format: csv)"
	}
	return fmt.Errorf("the answer is not a JSON list or object: %s%s", w.Env.Quote(request, connect.Peek(text)), hint)
}

// watchedBody runs its timer only while waiting for the server, so neither a
// long download nor a slow store counts as a stall. It keeps the first read error.
type watchedBody struct {
	input io.Reader
	timer *time.Timer
	limit time.Duration
	err   error
}

func (w *watchedBody) rest() (resume func()) {
	w.timer.Stop()
	return func() { w.timer.Reset(w.limit) }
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
