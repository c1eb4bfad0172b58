package sources

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// start returns the first page's address. A count begins at `start`, or else at the number in the url.
func (w *Walk) start() *url.URL {
	c := w.Paginate.counter()
	if c == nil {
		return w.first.URL
	}
	switch written, err := strconv.Atoi(w.first.URL.Query().Get(c.Param)); {
	case c.Start != nil:
		w.count = *c.Start
	case err == nil:
		w.count = written
	case c == w.Paginate.Page:
		w.count = 1
	}
	return w.counted(0)
}

func (w *Walk) counted(more int) *url.URL {
	w.count += more
	return connect.WithParam(w.first.URL, w.Paginate.counter().Param, strconv.Itoa(w.count))
}

// next returns the address that the last page leads to, or nil.
func (w *Walk) next() (*url.URL, error) {
	switch p := w.Paginate; {
	case p.Page != nil:
		return w.counted(1), nil
	case p.Offset != nil:
		return w.counted(w.out.emitted), nil
	case p.Cursor != nil:
		return w.afterCursor(p.Cursor)
	case p.LinkHeader:
		return w.linked(nextLink(w.Last.Header.Values("Link")))
	default:
		link, err := w.pointer("next_url", p.NextURL)
		if err != nil {
			return nil, err
		}
		return w.linked(link)
	}
}

func (w *Walk) linked(link string) (*url.URL, error) {
	if strings.TrimSpace(link) == "" {
		return nil, nil
	}
	w.promised = true
	return connect.Link(w.Last.Request.URL, link)
}

func (w *Walk) afterCursor(c *Cursor) (*url.URL, error) {
	more, stated, err := w.more(c.While)
	if err != nil || stated && !more {
		return nil, err
	}
	cursor, err := w.pointer("path", c.Path)
	switch {
	case err != nil:
		return nil, err
	case cursor == "" && more:
		return nil, fmt.Errorf("%q says that there is more, but there is no cursor at %q", c.While, c.Path)
	case cursor == "":
		return nil, nil
	}
	w.promised = more || !w.inRecords(c.Path)
	return connect.WithParam(w.first.URL, c.Param, cursor), nil
}

// more reads `while`. Some servers leave it out where it would be false. If it has never
// been there it may be mistyped, so the cursor alone decides, and no page is missed.
func (w *Walk) more(path string) (more, stated bool, err error) {
	if path == "" {
		return false, false, nil
	}
	v, absent := lookup(w.outline, path)
	if absent != nil {
		return false, w.sawWhile, nil
	}
	w.sawWhile = true
	if v == nil {
		return false, true, nil
	}
	if more, err = strconv.ParseBool(expression.Text(v)); err != nil {
		return false, true, fmt.Errorf(`check "while": %q is neither true nor false`, path)
	}
	return more, true, nil
}

// pointer reads the link or cursor at a path. It is "" on the last page.
func (w *Walk) pointer(setting, path string) (string, error) {
	v, absent := lookup(w.outline, path)
	if absent != nil {
		return "", w.judge(setting, path, absent)
	}
	switch v := v.(type) {
	case map[string]any, []any:
		return "", fmt.Errorf("check %q: %q is a list or an object, not a single value", setting, path)
	case bool:
		if v {
			return "", fmt.Errorf("check %q: %q is true, which leads to no page", setting, path)
		}
		return "", nil
	default:
		return expression.Text(v), nil
	}
}

// judge tells a mistyped path, which would silently lose all pages but the first, from the last page of a server that leaves the field out.
func (w *Walk) judge(setting, path string, absent *absence) error {
	if w.Page > 1 {
		return nil
	}
	finding := fmt.Sprintf("%q leads to %s", path, expression.NoField(absent.name, absent.fields))
	if w.inRecords(path) || slices.ContainsFunc(absent.fields, func(field string) bool { return misspelt(absent.name, field) || leadsOn.MatchString(field) }) {
		return fmt.Errorf("check %q: %s", setting, finding)
	}
	if w.Log != nil && !w.InStep {
		w.Log("The list was taken to have one page, since " + finding)
	}
	return nil
}

// leadsOn matches the name of a field that is the way to the next page, such as next_cursor or @odata.nextLink.
var leadsOn = regexp.MustCompile(`(?i)(^|\.)next`)

func (w *Walk) inRecords(path string) bool {
	_, within := follow(path, w.Records)
	return within || w.Records == ""
}

// misspelt allows for letter case, separators and one slip after the first letter. It does not take prev for next.
func misspelt(name, field string) bool {
	plain := strings.NewReplacer("_", "", "-", "")
	name, field = plain.Replace(strings.ToLower(name)), plain.Replace(strings.ToLower(field))
	return len(name) > 2 && len(field) > 2 && name[0] == field[0] && levenshtein.ComputeDistance(name, field) <= 1
}
