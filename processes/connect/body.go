package connect

import (
	"fmt"
	"html"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/processes/expression"
)

// renderBody fills in a body that is written as text, escaping each value for its content type.
// One {{ }} alone is the whole body, and is taken as it is.
func renderBody(template expression.Template, contentType string, scope *expression.Scope) (string, error) {
	if len(template.Parts()) == 1 {
		return template.Render(scope)
	}
	kind, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	switch kind = strings.TrimSpace(kind); {
	case strings.HasSuffix(kind, "json"):
		return template.RenderWith(scope, new(jsonBody).part)
	case strings.HasSuffix(kind, "xml"), kind == "text/html":
		return template.RenderWith(scope, escaping(html.EscapeString))
	case kind == formType:
		return template.RenderWith(scope, escaping(url.QueryEscape))
	default:
		return template.Render(scope)
	}
}

func escaping(escape func(string) string) func(expression.Part, *expression.Scope) (string, error) {
	return func(part expression.Part, scope *expression.Scope) (string, error) {
		text, err := part.Render(scope)
		if part.Expr.IsZero() {
			return text, err
		}
		return escape(text), err
	}
}

// jsonBody follows a body's written text, to know whether a value lands between quotes.
type jsonBody struct{ quoted bool }

func (b *jsonBody) part(part expression.Part, scope *expression.Scope) (string, error) {
	if part.Expr.IsZero() {
		for i := 0; i < len(part.Text); i++ {
			switch part.Text[i] {
			case '\\':
				i++
			case '"':
				b.quoted = !b.quoted
			}
		}
		return part.Text, nil
	}
	v, err := part.Expr.Eval(scope)
	switch text := expression.Text(v); {
	case err != nil:
		return "", err
	case b.quoted:
		quoted, err := jsontext.AppendQuote(nil, text)
		return string(quoted[1 : len(quoted)-1]), err
	case v == nil:
		return "null", nil
	case jsontext.Value(text).IsValid():
		return text, nil
	default:
		return "", fmt.Errorf(`body: {{ %s }} gives text that is not JSON; put quotes around it, or use "json" in place of "body"`, part.Expr)
	}
}
