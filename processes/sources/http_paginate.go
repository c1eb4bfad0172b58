package sources

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Paginate is one of the five ways in which a page leads to the next.
type Paginate struct {
	NextURL    string   `field:"next_url,filled" doc:"Dotted path to the next page's address"`
	LinkHeader bool     `field:"link_header" doc:"The Link header names the next page"`
	Cursor     *Cursor  `field:"cursor,filled" doc:"A value from each page is sent to get the next"`
	Page       *Counter `field:"page,filled" doc:"Pages are numbered"`
	Offset     *Counter `field:"offset,filled" doc:"Each request says how many records to pass over"`
}

// Cursor is paging by a value from the page before.
type Cursor struct {
	Path  string `field:"path,required" doc:"Dotted path to the value; data.-1.id is the id of the last item in data"`
	Param string `field:"param,required" doc:"The query parameter that carries it"`
	While string `field:"while" doc:"Dotted path to a value that is false on the last page, such as has_more"`
}

// Counter is paging by a number that Baton keeps.
type Counter struct {
	Param string `field:"param,required" doc:"The query parameter that carries the number"`
	Start *int   `field:"start" doc:"The first number; page 1 or offset 0 unless given"`
}

// Validate wants one way, with plain paths.
func (p *Paginate) Validate() error {
	ways := []bool{p.NextURL != "", p.LinkHeader, p.Cursor != nil, p.Page != nil, p.Offset != nil}
	if len(slices.DeleteFunc(ways, func(given bool) bool { return !given })) != 1 {
		return errors.New(`"paginate" needs exactly one of next_url, link_header, cursor, page and offset`)
	}
	if c := p.Cursor; c != nil {
		if strings.ContainsAny(c.While, "=<>!()") {
			return errors.New(`"while" is the path to a value that is true or false, such as has_more, not an expression`)
		}
		return cmp.Or(checkPath("path", c.Path, "data.-1.id"), checkPath("while", c.While, "meta.has_more"))
	}
	return checkPath("next_url", p.NextURL, "links.next")
}

// paths lists the values that paging takes from a body.
func (p *Paginate) paths() []string {
	switch {
	case p == nil:
		return nil
	case p.Cursor != nil && p.Cursor.While != "":
		return []string{p.Cursor.Path, p.Cursor.While}
	case p.Cursor != nil:
		return []string{p.Cursor.Path}
	case p.NextURL != "":
		return []string{p.NextURL}
	default:
		return nil
	}
}

func (p *Paginate) counter() *Counter {
	if p == nil {
		return nil
	}
	return cmp.Or(p.Page, p.Offset)
}

var (
	linkValue     = regexp.MustCompile(`<([^>]*)>((?:[^,"<]|"(?:[^"\\]|\\.)*")*)`)
	linkParameter = regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'?([^\s;']*))`)
)

// nextLink finds the link whose relation is next in Link headers (RFC 8288).
func nextLink(headers []string) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(headers, ","), -1) {
		for _, parameter := range linkParameter.FindAllStringSubmatch(strings.ToLower(link[2]), -1) {
			if parameter[1] == "rel" && slices.Contains(strings.Fields(parameter[2]+parameter[3]), "next") {
				return link[1]
			}
		}
	}
	return ""
}
