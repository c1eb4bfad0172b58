package sources

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/url"

	"github.com/baton/baton/processes/connect"
)

// Walk goes through the pages of one list, for the source or the step. It holds one record at a time, and two hashes for each page.
type Walk struct {
	Request *connect.Request
	Listing
	Env *connect.Env
	Log func(message string)
	// InStep leaves the first request's turn and its attempts to the engine. Changing gives every page one attempt.
	InStep, Changing bool

	// Page counts the pages asked for. Last is the answer for that page, without its body, if one came.
	Page int
	Last *http.Response

	table *TableBody
	first *http.Request
	out   resumer
	// outline holds what paging needs from the last page's body.
	outline map[string]any
	// count is the page number or the offset.
	count int
	// promised says that the page before spoke of more, so a page without a list is no end.
	promised bool
	sawWhile bool
}

// Pages emits the records of every page. It ends at a page that is empty or leads to no other.
func (w *Walk) Pages(ctx context.Context, first *http.Request, emit func(record []byte) error) error {
	w.first, w.out.emit = first, emit
	if first.Header.Get("Accept") == "" {
		first.Header.Set("Accept", w.table.accept())
	}
	seed := maphash.MakeSeed()
	addresses, contents := map[uint64]int{}, map[uint64]int{}
	for address := w.start(); address != nil; {
		w.Page++
		addresses[maphash.String(seed, address.String())] = w.Page
		if err := w.fetch(ctx, address); err != nil || w.out.emitted == 0 || w.Paginate == nil {
			return err
		}
		var err error
		if address, err = w.next(); err != nil {
			return w.onPage(fmt.Errorf("%s: %w", connect.Name(w.Last.Request), err))
		}
		if earlier := contents[w.out.emittedSum]; earlier > 0 {
			return w.circle(fmt.Sprintf("page %d holds the same records as page %d", w.Page, earlier))
		}
		contents[w.out.emittedSum] = w.Page
		if address == nil {
			break
		}
		if earlier := addresses[maphash.String(seed, address.String())]; earlier > 0 {
			return w.circle(fmt.Sprintf("page %d points to page %d, which was already fetched", w.Page, earlier))
		}
	}
	return nil
}

func (w *Walk) fetch(ctx context.Context, address *url.URL) error {
	most := attempts
	if w.InStep && (w.Page == 1 || w.Changing) {
		most = 1
	}
	err := withAttempts(ctx, w.Env, most, &w.out, func() error {
		w.Last, w.outline = nil, nil
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		request := connect.ForPage(ctx, w.first, address, w.Page)
		if err := w.wait(request); err != nil {
			return err
		}
		return w.read(request, cancel)
	})
	if w.out.err != nil {
		return err
	}
	return w.onPage(err)
}

func (w *Walk) wait(request *http.Request) error {
	switch {
	case !w.InStep:
		return w.Env.Wait(request.Context(), w.Request.Connection)
	case w.Page > 1:
		return w.Env.WaitAgain(w.Request.Connection, request)
	default:
		return nil
	}
}

func (w *Walk) onPage(err error) error {
	if err == nil || w.Page == 1 {
		return err
	}
	return fmt.Errorf("page %d: %w", w.Page, err)
}

func (w *Walk) circle(finding string) error {
	message := connect.Name(w.first) + ": " + finding
	if c := w.Paginate.Cursor; c != nil {
		message += fmt.Sprintf("; check that the server knows the parameter %q", c.Param)
	} else if c := w.Paginate.counter(); c != nil {
		message += fmt.Sprintf("; check that the server knows the parameter %q, and where its count starts", c.Param)
	}
	return errors.New(message)
}
