package tabular

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baton/baton/processes/expression"
)

// table finds the sheet to read, and its header.
func (b *workbook) table(ctx context.Context, options Options) (*table, error) {
	s, err := b.choose(ctx, options)
	if err != nil {
		return nil, err
	}
	rows := s.rows(ctx)
	f := findHeader(rows, options)
	if f.head == nil {
		return nil, fmt.Errorf("sheet %s: %w", quote(s.name), f.err)
	}
	return &table{rows: rows, head: f.head, sheet: s}, nil
}

func (b *workbook) named(name string) (*sheet, error) {
	var names []string
	for _, s := range b.sheets {
		if strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(name)) {
			return s, nil
		}
		names = append(names, s.name)
	}
	return nil, fmt.Errorf("it has no sheet %s (it has %s)%s", quote(name), expression.Excerpt(strings.Join(names, ", "), 400), expression.Suggest(name, names))
}

// candidate is a visible sheet that holds something.
type candidate struct {
	*sheet
	matched int
	// names are its columns, folded and sorted.
	names []string
}

// choose takes the first visible sheet that holds something, or the one that has the declared columns.
func (b *workbook) choose(ctx context.Context, options Options) (*sheet, error) {
	if options.Sheet != "" {
		return b.named(options.Sheet)
	}
	var best candidate
	var doubt error
	for _, s := range b.sheets {
		if s.hidden {
			continue
		}
		f := findHeader(s.rows(ctx), options)
		if errors.Is(f.err, ErrEmpty) {
			continue
		}
		c := candidate{s, f.matched, f.names()}
		switch {
		case best.sheet == nil || c.matched > best.matched:
			best, doubt = c, nil
		case doubt == nil && c.rivals(best, len(options.Columns)):
			doubt = fmt.Errorf("sheet %s or sheet %s could be the one to read; set sheet", quote(best.name), quote(c.name))
		}
	}
	if best.sheet == nil {
		return nil, fmt.Errorf("%w; a hidden sheet is read only if sheet names it", ErrEmpty)
	}
	return best.sheet, doubt
}

// rivals reports whether a later sheet is as likely to be meant as the first: it has the
// same columns, or it is a table and the first is a page of notes.
func (c candidate) rivals(first candidate, declared int) bool {
	if declared > 0 {
		return c.matched == declared
	}
	return len(c.names) > 0 && slices.Equal(c.names, first.names) || len(first.names) <= 1 && len(c.names) > 1
}

func (f found) names() (names []string) {
	if f.head == nil {
		return nil
	}
	for _, c := range f.head[0].cells {
		if !c.empty() {
			names = append(names, fold(string(c.text)))
		}
	}
	slices.Sort(names)
	return names
}
