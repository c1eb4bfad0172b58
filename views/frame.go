package views

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
)

// Frame is what every page knows: who is looking, from where and when.
type Frame struct {
	// Actor is zero for someone who is signed out.
	Actor accounts.Actor
	Zone  *time.Location
	Now   models.Instant
	URL   *url.URL
	// Back is the page that a form returns to.
	Back  string
	Flash Flash
	// Process is set on a process's own tabs.
	Process *models.Standing
	// OpenApprovals counts up to MaxOpenApprovals. It is a query, so it is made only for a page that is drawn.
	OpenApprovals func() int
}

// SignedIn reports whether the page has the navigation around it.
func (f Frame) SignedIn() bool { return f.Actor.Can(accounts.Viewer) }

// CanOperate reports whether to offer the actions on jobs and runs.
func (f Frame) CanOperate() bool { return f.Actor.Can(accounts.Operator) }

// CanEdit reports whether to offer the editor.
func (f Frame) CanEdit() bool { return f.Actor.Can(accounts.Editor) }

// CanAdminister reports whether to offer changes to connections and settings.
func (f Frame) CanAdminister() bool { return f.Actor.Can(accounts.Admin) }

// Within reports whether the page's path starts with one of some others.
func (f Frame) Within(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(f.URL.Path, path) })
}

// MinPassword is the fewest characters in a password.
func (Frame) MinPassword() int { return accounts.MinPassword }

// Here is the page's own address.
func (f Frame) Here() string { return f.URL.RequestURI() }

// Param is a parameter of the page's address.
func (f Frame) Param(name string) string { return f.URL.Query().Get(name) }

// With is the page's address with some parameters changed, given as name and
// value in turn. An empty value takes the parameter out.
func (f Frame) With(pairs ...string) string {
	query := f.URL.Query()
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: f.URL.Path, RawQuery: query.Encode()}).RequestURI()
}

// Pager links to the first and the next page of a list; either may be empty.
type Pager struct{ First, Next, Section string }

// To makes the links land on the section with an id, for a list far down its page.
func (p Pager) To(section string) Pager {
	p.Section = section
	return p
}

// Pager pages the list whose cursor is in the named parameter.
func (f Frame) Pager(param, next string) (pager Pager) {
	if f.Param(param) != "" {
		pager.First = f.With(param, "")
	}
	if next != "" {
		pager.Next = f.With(param, next)
	}
	return pager
}

// Titles gives the title of each process by its name.
type Titles map[string]string

// TitlesOf returns the processes' titles.
func TitlesOf(processes []models.Process) Titles {
	titles := make(Titles, len(processes))
	for _, process := range processes {
		titles[process.Name] = titleOf(process)
	}
	return titles
}
