package tabular

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
)

var (
	errNeedMore   = errors.New("the row goes on")
	errOpenQuote  = errors.New(`a cell starts with a quote (") that is never closed; the file may have been cut short`)
	errAfterQuote = errors.New(`text follows the quote (") that closes a cell; a quote inside a quoted cell is written twice ("")`)
)

// scanner splits text into rows. It differs from encoding/csv in taking any line end and spaces
// around quotes, in bounding a row, and in never letting a stray quote swallow the rows after it.
type scanner struct {
	input io.Reader
	// separator is empty for a file of one column.
	separator []byte
	// stops marks the bytes that may end a cell.
	stops [256]bool

	buffer, unread []byte
	// ended is io.EOF, or the error that follows unread.
	ended     error
	row       row
	unescaped []byte
}

// textRows gives the rows of a text file. hinted says that it starts with a sep= line, which is no row.
func textRows(ctx context.Context, file *io.SectionReader, options Options, separator Separator, hinted bool) iter.Seq2[*row, error] {
	return func(yield func(*row, error) bool) {
		s := &scanner{
			input:     Text(io.NewSectionReader(file, 0, file.Size()), options),
			separator: []byte(separator),
			buffer:    make([]byte, min(file.Size()+1, readBytes)),
		}
		s.stops['\r'], s.stops['\n'] = true, true
		if separator != "" {
			s.stops[separator[0]] = true
		}
		if hinted {
			s.row.number--
		}
		for len(s.unread) > 0 || !errors.Is(s.ended, io.EOF) {
			s.row.number++
			if err := s.next(ctx); err != nil {
				yield(nil, inRow(max(s.row.number, 1), err))
				return
			}
			if s.row.number > 0 && s.row.start() >= 0 && !yield(&s.row, nil) {
				return
			}
		}
	}
}

func (s *scanner) next(ctx context.Context) error {
	for {
		used, err := s.split(s.unread, errors.Is(s.ended, io.EOF))
		switch {
		case !errors.Is(err, errNeedMore):
			s.unread = s.unread[used:]
			return err
		case s.ended != nil:
			return s.ended
		case len(s.unread) > maxRecord:
			return fmt.Errorf(`%w, or a quote (") in it is never closed`, errRecordTooLarge)
		case ctx.Err() != nil:
			return ctx.Err()
		}
		s.fill()
	}
}

// fill at least doubles the unread text, so that a long row is split only a few times.
func (s *scanner) fill() {
	if len(s.unread) > len(s.buffer)/2 {
		s.buffer = make([]byte, 2*len(s.buffer))
	}
	size := copy(s.buffer, s.unread)
	for size < len(s.buffer) && s.ended == nil {
		var n int
		n, s.ended = s.input.Read(s.buffer[size:])
		size += n
	}
	s.unread = s.buffer[:size]
}

// split reads the row that data starts with. final says that nothing follows data.
func (s *scanner) split(data []byte, final bool) (used int, err error) {
	s.row.cells, s.unescaped = s.row.cells[:0], s.unescaped[:0]
	for at := 0; len(s.row.cells) < maxColumns; at += len(s.separator) {
		for at < len(data) && !s.stops[data[at]] && (data[at] == ' ' || data[at] == '\t') {
			at++
		}
		var text []byte
		if at < len(data) && data[at] == '"' {
			text, at, err = s.quoted(data, at)
		} else {
			end := s.cellEnd(data, at)
			text, at = data[at:end], end
		}
		if !final && (at == len(data) || at == len(data)-1 && data[at] == '\r') {
			return 0, errNeedMore
		}
		if err != nil {
			return 0, err
		}
		s.row.cells = append(s.row.cells, cell{text: unguard(tidy(text))})
		switch {
		case at == len(data):
			return at, nil
		case data[at] == '\r' && at+1 < len(data) && data[at+1] == '\n':
			return at + 2, nil
		case data[at] == '\r' || data[at] == '\n':
			return at + 1, nil
		}
	}
	return 0, fmt.Errorf("it has more than the %d cells that a row may hold", maxColumns)
}

// cellEnd finds the next separator or line end.
func (s *scanner) cellEnd(data []byte, from int) int {
	for i, b := range data[from:] {
		if s.stops[b] && (b < 0x80 || bytes.HasPrefix(data[from+i:], s.separator)) {
			return from + i
		}
	}
	return len(data)
}

// quoted reads the cell whose quote is at start.
func (s *scanner) quoted(data []byte, start int) (text []byte, end int, err error) {
	from, kept := start+1, len(s.unescaped)
	for {
		length := bytes.IndexByte(data[from:], '"')
		if length < 0 {
			return nil, len(data), errOpenQuote
		}
		s.unescaped = append(s.unescaped, data[from:from+length]...)
		if from += length + 1; from == len(data) || data[from] != '"' {
			break
		}
		s.unescaped = append(s.unescaped, '"')
		from++
	}
	end = s.cellEnd(data, from)
	if end == from || len(tidy(data[from:end])) == 0 {
		return s.unescaped[kept:], end, nil
	}
	// In `"Big" Joe` the quotes are part of the text, as long as they hide no separator.
	text = bytes.TrimSpace(data[start:end])
	if s.cellEnd(data, start) < end || bytes.HasSuffix(text, []byte(`"`)) || bytes.Count(text, []byte(`"`))%2 == 1 {
		return nil, end, errAfterQuote
	}
	return text, end, nil
}
