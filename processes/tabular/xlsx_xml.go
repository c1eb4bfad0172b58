package tabular

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strconv"
	"unicode/utf16"

	"github.com/orisano/gosax"
)

// maxElement bounds the XML of one row or string, which is longer than its text.
const maxElement = 3 * maxRecord

// escapedCharacters is how a workbook writes what XML cannot hold.
var escapedCharacters = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// elements walks the large parts of a workbook, for which encoding/xml is too slow.
// After an error it finds nothing more.
type elements struct {
	ctx  context.Context
	part io.Reader
	sax  *gosax.Reader
	// allowance is how much more may be read before the next call of renew.
	allowance int
	err       error

	// name, attributes and opens describe the tag that next found. They are valid until the next call.
	name, attributes []byte
	opens            bool
}

func newElements(ctx context.Context, part io.Reader) *elements {
	e := &elements{ctx: ctx, part: part, allowance: maxElement}
	e.sax = gosax.NewReaderSize(e, 32<<10)
	e.sax.EmitSelfClosingTag = true
	return e
}

func (e *elements) renew() { e.allowance = maxElement }

func (e *elements) Read(into []byte) (n int, err error) {
	if e.err = e.ctx.Err(); e.err == nil && e.allowance < 0 {
		e.err = errRecordTooLarge
	}
	if e.err != nil {
		return 0, e.err
	}
	n, err = e.part.Read(into)
	e.allowance -= n
	return n, err
}

// fail keeps the first error.
func (e *elements) fail(cause error) {
	if e.err == nil && cause != nil {
		e.err = damaged(cause)
	}
}

// next moves to the next tag. The text before it is appended to out, unless that is nil.
func (e *elements) next(out *[]byte) bool {
	for e.err == nil {
		event, err := e.sax.Event()
		switch kind := event.Type(); {
		case kind == gosax.EventStart || kind == gosax.EventEnd:
			e.name, e.attributes = gosax.Name(event.Bytes)
			if len(e.name) > 2 {
				e.name = e.name[bytes.IndexByte(e.name, ':')+1:]
			}
			e.opens = kind == gosax.EventStart
			return true
		case kind == gosax.EventEOF || errors.Is(err, io.EOF):
			err = io.ErrUnexpectedEOF
		case kind == gosax.EventText && out != nil:
			var text []byte
			text, err = gosax.Unescape(event.Bytes)
			*out = append(*out, text...)
		case kind == gosax.EventCData && out != nil:
			*out = append(*out, bytes.TrimPrefix(bytes.TrimSuffix(event.Bytes, []byte("]]>")), []byte("<![CDATA["))...)
		}
		e.fail(err)
	}
	return false
}

// within moves to the next opening tag, and is false once the named element closes.
func (e *elements) within(parent string) bool {
	for e.next(nil) {
		if e.opens || e.is(parent) {
			return e.opens
		}
	}
	return false
}

func (e *elements) is(name string) bool { return string(e.name) == name }

// finish reads to the end of the part, where its checksum is compared.
func (e *elements) finish() error {
	for e.err == nil {
		event, err := e.sax.Event()
		if e.fail(err); event.Type() == gosax.EventEOF {
			break
		}
	}
	return e.err
}

// attribute takes the next attribute of the tag. The name is empty when there are no more.
func (e *elements) attribute() (name, value []byte) {
	a, rest, err := gosax.NextAttribute(e.attributes)
	if e.attributes = rest; err != nil || len(a.Value) < 2 {
		return nil, nil
	}
	return a.Key, a.Value[1 : len(a.Value)-1]
}

// find skips to one attribute, and gives its value.
func (e *elements) find(wanted string) []byte {
	for {
		if name, value := e.attribute(); len(name) == 0 || string(name) == wanted {
			return value
		}
	}
}

// appendRuns appends the text of a string, which may come in runs with several fonts.
func (e *elements) appendRuns(out []byte, parent string) []byte {
	for e.within(parent) {
		switch {
		case e.is("t"):
			e.next(&out)
		case e.is("rPh"): // how to pronounce it
			for e.within("rPh") {
				continue
			}
		}
	}
	return out
}

// cellText is a workbook's string as a cell holds it.
func cellText(text []byte) []byte {
	if bytes.Contains(text, []byte("_x")) {
		text = escapedCharacters.ReplaceAllFunc(text, func(escapes []byte) []byte {
			var units []uint16
			for ; len(escapes) > 0; escapes = escapes[len("_x0000_"):] {
				unit, _ := strconv.ParseUint(string(escapes[2:6]), 16, 16)
				units = append(units, uint16(unit))
			}
			return []byte(string(utf16.Decode(units)))
		})
	}
	return tidy(text)
}
