package sources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/baton/baton/processes/expression"
)

const (
	maxRecord = 10 << 20
	maxPage   = 512 << 20
	// maxNames bounds the field names kept for an error message.
	maxNames = 100
)

var (
	errRecordTooLarge = errors.New("it is larger than the limit of 10 MiB for one record")
	errPageTooLarge   = errors.New("the answer is larger than the limit of 512 MiB for one page")
)

// jsonPage streams records out of one JSON document, holding one at a time.
type jsonPage struct {
	input       io.Reader
	read, limit int64
	decoder     *jsontext.Decoder
}

func newJSONPage(input io.Reader) *jsonPage {
	p := &jsonPage{input: input, limit: maxPage}
	p.decoder = jsontext.NewDecoder(p, expression.Lenient...)
	return p
}

// Read feeds the decoder, and stops it before it buffers a value past the limits.
func (p *jsonPage) Read(buffer []byte) (int, error) {
	const roomForSpaces = 4 << 10
	if p.read-p.decoder.InputOffset() > maxRecord+roomForSpaces {
		return 0, errRecordTooLarge
	}
	n, err := p.input.Read(buffer)
	if p.read += int64(n); p.read > p.limit {
		return 0, errPageTooLarge
	}
	return n, err
}

// records emits the list at a dotted path, then checks that the document is whole.
func (p *jsonPage) records(ctx context.Context, path string, emit func([]byte) error) error {
	where := "the answer"
	if path != "" {
		names := strings.Split(path, ".")
		for i, name := range names {
			if err := p.enter(where, name); err != nil {
				return err
			}
			where = strconv.Quote(strings.Join(names[:i+1], "."))
		}
	}
	if p.decoder.PeekKind() != '[' {
		return p.notAList(where)
	}
	if err := p.list(ctx, emit); err != nil {
		return err
	}
	return p.finish()
}

// enter moves to a field of the object, or a numbered item of the list, that comes next.
func (p *jsonPage) enter(where, name string) error {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return explain(err)
	}
	kind := token.Kind()
	if index, err := strconv.Atoi(name); err == nil && index >= 0 && kind == '[' {
		for ; index > 0 && p.decoder.PeekKind() != ']'; index-- {
			if err := p.decoder.SkipValue(); err != nil {
				return explain(err)
			}
		}
		if p.decoder.PeekKind() == ']' {
			return fmt.Errorf(`check "records": %s has no item %s`, where, name)
		}
		return nil
	}
	if kind != '{' {
		return fmt.Errorf(`check "records": %s is %s, so it has no field %q`, where, kindName(kind), name)
	}
	passed, found, err := p.skipFields(func(field string) bool { return field == name })
	if err != nil || found {
		return err
	}
	return fmt.Errorf(`check "records": %s has %s`, where, expression.NoField(name, passed))
}

// skipFields passes over an object's fields up to the wanted one.
func (p *jsonPage) skipFields(wanted func(string) bool) (passed []string, found bool, err error) {
	for p.decoder.PeekKind() != '}' {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, false, explain(err)
		}
		name := token.String()
		if wanted(name) {
			return passed, true, nil
		}
		if len(passed) < maxNames {
			passed = append(passed, expression.Excerpt(name, 60))
		}
		if err := p.decoder.SkipValue(); err != nil {
			return nil, false, explain(err)
		}
	}
	return passed, false, nil
}

func (p *jsonPage) notAList(where string) error {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return explain(err)
	}
	if token.Kind() != '{' {
		return fmt.Errorf("%s is %s, not a list of records", where, kindName(token.Kind()))
	}
	fields, _, err := p.skipFields(func(string) bool { return false })
	if err != nil {
		return err
	}
	return fmt.Errorf(`%s is an object (it has %s), not a list; set "records" to the path of the list`,
		where, cmp.Or(expression.Excerpt(strings.Join(fields, ", "), 400), "no fields"))
}

func (p *jsonPage) list(ctx context.Context, emit func([]byte) error) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return explain(err)
	}
	for position := 1; p.decoder.PeekKind() != ']'; position++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.record(position, emit); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	return explain(err)
}

func (p *jsonPage) record(position int, emit func([]byte) error) error {
	raw, err := p.decoder.ReadValue()
	switch {
	case err != nil:
	case len(raw) > maxRecord:
		err = errRecordTooLarge
	case !utf8.Valid(raw):
		err = errors.New("its text is not UTF-8, and no other charset is stated")
	default:
		raw = raw.Clone()
		err = raw.Compact()
	}
	if err != nil {
		return fmt.Errorf("record %d: %w", position, explain(err))
	}
	return emit(raw)
}

func (p *jsonPage) finish() error {
	for p.decoder.StackDepth() > 0 {
		if _, err := p.decoder.ReadToken(); err != nil {
			return explain(err)
		}
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return cmp.Or(explain(err), errors.New("not valid JSON: more follows the first value"))
	}
	return nil
}

func explain(err error) error {
	for _, limit := range []error{errRecordTooLarge, errPageTooLarge} {
		if errors.Is(err, limit) {
			return limit
		}
	}
	return expression.ExplainJSON(err)
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '[':
		return "a list"
	case '"':
		return "text"
	case '0':
		return "a number"
	default:
		return kind.String()
	}
}
