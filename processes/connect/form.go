package connect

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/baton/baton/processes/expression"
)

const formType = "application/x-www-form-urlencoded"

// encodeForm writes fields in the order of the file.
func encodeForm(form expression.Fields, scope *expression.Scope) (body []byte, err error) {
	err = form.Each(scope, func(name string, v any) (err error) {
		body, err = appendForm(body, name, v)
		return err
	})
	return body, err
}

// appendForm nests an object as a[b] and a list as a[0], or as a[] where the name ends so. nil is left out.
func appendForm(body []byte, name string, v any) (_ []byte, err error) {
	switch v := v.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key == "" || strings.ContainsAny(key, "[]") {
				return nil, fmt.Errorf("the form's %s has the name %q, which would read as other fields", name, expression.Excerpt(key, 60))
			}
			if body, err = appendForm(body, name+"["+key+"]", v[key]); err != nil {
				return nil, err
			}
		}
	case []any:
		for i, item := range v {
			place := name
			if !strings.HasSuffix(name, "[]") {
				place += "[" + strconv.Itoa(i) + "]"
			}
			if body, err = appendForm(body, place, item); err != nil {
				return nil, err
			}
		}
	default:
		if len(body) > 0 {
			body = append(body, '&')
		}
		body = append(body, url.QueryEscape(name)+"="+url.QueryEscape(expression.Text(v))...)
	}
	return body, nil
}
