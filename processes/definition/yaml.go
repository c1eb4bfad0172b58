package definition

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/baton/baton/processes/expression"
)

const (
	maxDepth       = 64
	tooDeep        = "the file is nested more than %d levels deep"
	secondDocument = "a second document starts here; a file holds one process"
	quoteHint      = `put quotes around a value that holds {{ }}, as in "{{ record.id }}"`
	curlyHint      = `curly quotes do not quote a value; type straight ones, " or ', in their place or around them`
)

// curlyClosed is a value that opens with a straight quote and closes with a curly one. The parser notices lines later.
var curlyClosed = regexp.MustCompile(`(?m)[:-] +("[^"\n]*[“”]|'[^'\n]*[‘’]) *$`)

// readYAML returns the file's one document, or nil when it cannot be read.
func readYAML(source []byte, r *report) *node {
	text, ok := readText(source, r)
	if !ok {
		return nil
	}
	tokens := lexer.Tokenize(text)
	if screen(tokens, r); r.count > 0 {
		return nil
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		reportSyntax(text, err, r)
		return nil
	}
	var body ast.Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if body != nil {
			r.add(placeOf(document.Body.GetToken()), secondDocument)
			return nil
		}
		body = document.Body
	}
	if body == nil {
		r.add(place{}, `the file is empty; a process needs "name" and "steps"`)
		return nil
	}
	c := converter{report: r, anchors: map[string]*node{}}
	if root := c.convert(body); !c.abandoned {
		return root
	}
	return nil
}

func readText(source []byte, r *report) (string, bool) {
	if len(source) > MaxSize {
		r.add(place{}, "the file is larger than the limit of 1 MiB")
		return "", false
	}
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	if err != nil {
		r.add(place{}, "the file cannot be read as text; save it as UTF-8")
		return "", false
	}
	source = bytes.ReplaceAll(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	at := place{1, 1}
	for rest := source; len(rest) > 0; at.column++ {
		char, size := utf8.DecodeRune(rest)
		if char == 0 || char == utf8.RuneError && size == 1 {
			r.add(at, "the file is not UTF-8 text; save it as UTF-8")
			return "", false
		}
		if rest = rest[size:]; char == '\n' {
			at = place{at.line + 1, 0}
		}
	}
	return string(source), true
}

func reportSyntax(text string, err error, r *report) {
	var at place
	message := err.Error()
	if cause, ok := errors.AsType[yaml.Error](err); ok {
		at, message = placeOf(cause.GetToken()), cause.GetMessage()
	}
	line := ""
	if lines := strings.Split(text, "\n"); 0 < at.line && at.line <= len(lines) {
		line = lines[at.line-1]
	}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	hint := ""
	switch {
	case strings.Contains(indent, "\t"):
		hint = "; indent with plain spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		hint = "; remove the ``` lines that came with the copied text"
	case curlyClosed.MatchString(text):
		hint = "; " + curlyHint
	case strings.Contains(line, "{{"):
		hint = "; " + quoteHint
	case strings.Count(line, ": ") > 1 && !strings.Contains(line, "{"):
		hint = `; put quotes around a value that holds ": "`
	}
	r.add(at, "not valid YAML: %s%s", expression.Excerpt(message, 160), hint)
}

func placeOf(t *token.Token) place {
	if t == nil || t.Position == nil {
		return place{}
	}
	return place{t.Position.Line, t.Position.Column}
}
