package triggers

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"

	"github.com/baton/baton/processes/connect"
)

const maxFields = 10_000

// nested matches a name such as a[b][0][], to a depth that any real form stays under. Any other name is plain.
var nested = regexp.MustCompile(`^[^\[\]]+(\[[^\[\]]*\]){1,32}$`)

// form gathers fields into JSON. It keeps their order, and all values as text.
type form struct {
	root   node
	fields int
	// wrapped is the text of a field named payload.
	wrapped string
}

// node is a name's values, as JSON, or the names below it.
type node struct {
	values [][]byte
	names  []string
	below  map[string]*node
}

func fromForm(header http.Header, body string) ([]byte, error) {
	var f form
	decoder := connect.Decoder(header)
	for pair := range strings.SplitSeq(body, "&") {
		if pair == "" {
			continue
		}
		escapedName, escapedValue, _ := strings.Cut(pair, "=")
		name, nameErr := unescape(decoder, escapedName)
		value, valueErr := unescape(decoder, escapedValue)
		if err := errors.Join(nameErr, valueErr); err != nil {
			return nil, fmt.Errorf("the form's field %.60q: %w", escapedName, err)
		}
		if err := f.addText(name, value); err != nil {
			return nil, err
		}
	}
	return f.payload()
}

func unescape(decoder transform.Transformer, escaped string) (string, error) {
	raw, err := url.QueryUnescape(escaped)
	if err != nil {
		return "", errors.New("a % in it starts no escape; write %25 for the sign itself")
	}
	return decode(decoder, raw)
}

func decode(decoder transform.Transformer, raw string) (string, error) {
	text, _, err := transform.String(decoder, raw)
	if err == nil && !utf8.ValidString(text) {
		err = errors.New("its text is not UTF-8, and Content-Type states no other charset")
	}
	return text, err
}

func fromParts(body []byte, boundary string) ([]byte, error) {
	// The reader takes a form that stops just after a boundary for a whole one.
	if !bytes.Contains(body, []byte("--"+boundary+"--")) {
		return nil, errors.New("the multipart form does not end with the boundary that Content-Type names")
	}
	var f form
	for parts := multipart.NewReader(bytes.NewReader(body), boundary); ; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short wraps io.EOF
			return f.payload()
		}
		if err == nil {
			err = f.addPart(part)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the multipart form: %w", err)
		}
	}
}

func (f *form) addPart(part *multipart.Part) error {
	content, err := io.ReadAll(part)
	if err != nil {
		return err
	}
	if part.FileName() != "" {
		return f.add(part.FormName(), fmt.Appendf(nil, `{"name":%s,"type":%s,"size":%d,"base64":"%s"}`,
			quote(part.FileName()), quote(part.Header.Get("Content-Type")), len(content), base64.StdEncoding.EncodeToString(content)))
	}
	text, err := decode(connect.Decoder(http.Header(part.Header)), string(content))
	if err != nil {
		return fmt.Errorf("the field %.60q: %w", part.FormName(), err)
	}
	return f.addText(part.FormName(), text)
}

func quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // bytes that are not UTF-8, as a file's name may have, are replaced
	return quoted
}

func (f *form) addText(name, text string) error {
	if name == "payload" {
		f.wrapped = strings.TrimSpace(text)
	}
	return f.add(name, quote(text))
}

func (f *form) add(name string, value []byte) error {
	if f.fields++; f.fields > maxFields {
		return fmt.Errorf("the form has more than %d fields, which is the limit", maxFields)
	}
	steps := []string{name}
	if nested.MatchString(name) {
		steps = strings.Split(strings.ReplaceAll(name, "]", ""), "[")
	}
	at := &f.root
	for i, step := range steps {
		if step == "" && i > 0 {
			step = strconv.Itoa(at.itemFor(steps[i+1:]))
		}
		if at = at.child(step); i < len(steps)-1 && at.values != nil || i == len(steps)-1 && at.names != nil {
			return fmt.Errorf("the form's field %.60q clashes with an earlier one: a name cannot have both a value and fields of its own", name)
		}
	}
	at.values = append(at.values, value)
	return nil
}

// itemFor numbers a[]. The fields of a[][b] share an item until one of them comes again.
func (n *node) itemFor(rest []string) int {
	last := len(n.names) - 1
	at := n.below[strconv.Itoa(last)]
	if at == nil || at.values != nil {
		return last + 1
	}
	for _, step := range rest {
		if at = at.below[step]; at == nil {
			return last
		}
	}
	return last + 1
}

func (n *node) child(name string) *node {
	if n.below == nil {
		n.below = map[string]*node{}
	}
	if n.below[name] == nil {
		n.below[name], n.names = new(node), append(n.names, name)
	}
	return n.below[name]
}

// payload unwraps a form whose one field is JSON named payload, as several senders post it.
func (f *form) payload() ([]byte, error) {
	switch {
	case f.fields == 0:
		return nil, nil
	case f.fields > 1 || !strings.HasPrefix(f.wrapped, "{") && !strings.HasPrefix(f.wrapped, "["):
		return f.root.appendObject(nil), nil
	}
	payload, err := compact([]byte(f.wrapped))
	if err != nil {
		return nil, fmt.Errorf("the form's payload field is %w", err)
	}
	return payload, nil
}

// appendJSON makes a list of a name that came more than once, and of names that count from 0.
func (n *node) appendJSON(json []byte) []byte {
	if len(n.values) == 1 {
		return append(json, n.values[0]...)
	}
	items := slices.Clone(n.values)
	for i := range n.names {
		if n.below[strconv.Itoa(i)] == nil {
			return n.appendObject(json)
		}
	}
	for i := range n.names {
		items = append(items, n.below[strconv.Itoa(i)].appendJSON(nil))
	}
	return append(append(append(json, '['), bytes.Join(items, []byte(","))...), ']')
}

func (n *node) appendObject(json []byte) []byte {
	json = append(json, '{')
	for i, name := range n.names {
		if i > 0 {
			json = append(json, ',')
		}
		json = n.below[name].appendJSON(append(append(json, quote(name)...), ':'))
	}
	return append(json, '}')
}
