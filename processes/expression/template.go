package expression

import (
	"errors"
	"fmt"
	"strings"
)

// Template is compiled text with {{ }}, safe for concurrent use.
type Template struct {
	source string
	parts  []Part
}

// Part is a stretch of a template: an expression or, when that is zero, literal text.
type Part struct {
	Text string
	Expr Expr
}

// ParseTemplate compiles each {{ }} in source.
func ParseTemplate(source string) (Template, error) {
	t := Template{source: source}
	for rest := source; rest != ""; {
		text, after, found := strings.Cut(rest, "{{")
		if text != "" {
			t.parts = append(t.parts, Part{Text: text})
		}
		if !found {
			break
		}
		end := closing(after)
		if end < 0 {
			return Template{}, fmt.Errorf("`{{%s` lacks its closing }} or a closing quote", Excerpt(after, 40))
		}
		e, err := Compile(after[:end])
		if err != nil {
			return Template{}, err
		}
		t.parts = append(t.parts, Part{Expr: e})
		rest = after[end+len("}}"):]
	}
	return t, nil
}

// closing finds the }} that ends an expression, passing over its own quotes and braces.
func closing(text string) int {
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			} else if c == '\\' && quote != '`' {
				i++
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case strings.HasPrefix(text[i:], "}}"):
			return i
		}
	}
	return -1
}

// UnmarshalText compiles text.
func (t *Template) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTemplate(string(text))
	return err
}

// IsZero reports whether the template is empty.
func (t Template) IsZero() bool { return t.source == "" }

// String returns the template as written.
func (t Template) String() string { return t.source }

// Parts lets a caller escape each value for where it lands. The slice is shared.
func (t Template) Parts() []Part { return t.parts }

// Eval gives plain data: the value itself for one {{ }} and nothing else, otherwise text.
func (t Template) Eval(s *Scope) (any, error) {
	if len(t.parts) != 1 || t.parts[0].Expr.IsZero() {
		return t.Render(s)
	}
	v, err := t.parts[0].Expr.Eval(s)
	return Plain(v), err
}

// Render gives the text, with each value as Text writes it.
func (t Template) Render(s *Scope) (string, error) { return t.RenderWith(s, Part.Render) }

// RenderWith gives the text, with each part as render writes it.
func (t Template) RenderWith(s *Scope, render func(Part, *Scope) (string, error)) (string, error) {
	texts := make([]string, 0, 8)
	size := 0
	for _, part := range t.parts {
		text, err := render(part, s)
		if err != nil {
			return "", err
		}
		if size += len(text); size > budget {
			return "", errors.New("the text is longer than 128 MiB")
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ""), nil
}

// Render gives the part's text.
func (p Part) Render(s *Scope) (string, error) {
	if p.Expr.IsZero() {
		return p.Text, nil
	}
	v, err := p.Expr.Eval(s)
	return Text(v), err
}
