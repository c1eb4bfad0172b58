package tabular

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

// separatorHint is the first line by which Excel is told the separator.
var separatorHint = regexp.MustCompile(`(?i)^"?sep=([^"\r\n])"?[,;\t ]*(?:[\r\n]|$)`)

// openText finds a text file's separator and header.
func openText(ctx context.Context, format string, file *io.SectionReader, options Options) (*table, error) {
	// A read error comes again with the rows, which can say where it is.
	start, _ := io.ReadAll(io.LimitReader(Text(io.NewSectionReader(file, 0, min(file.Size(), 512)), options), 256))
	if firstLetters := start[:min(len(start), 4)]; bytes.IndexByte(firstLetters, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text; if it is UTF-16, set encoding: utf-16le or encoding: utf-16be")
	}
	hint := separatorHint.FindSubmatch(start)
	if hint != nil {
		options.Separator = cmp.Or(options.Separator, Separator(hint[1]))
	}
	try := func(separator Separator) trial {
		rows := textRows(ctx, file, options, separator, hint != nil)
		return trial{separator, findHeader(rows, options), &table{rows: rows}}
	}
	chosen := trial{separator: options.Separator}
	if chosen.separator == "" {
		trials := []trial{try("\t"), try(","), try(";"), try("|")}
		var err error
		if chosen, err = choose(trials, format); err != nil {
			return nil, err
		}
	}
	if chosen.table == nil {
		chosen = try(chosen.separator)
	}
	if chosen.table.head = chosen.head; chosen.head == nil {
		return nil, chosen.err
	}
	return chosen.table, nil
}

// trial is the top of a file, read with one separator.
type trial struct {
	separator Separator
	found
	table *table
}

// rank orders trials, the likeliest first. A false separator leaves rows whole, or turns the header into a title.
func (t trial) rank() []int {
	header, whole, ragged := t.head[0], 0, 0
	for _, r := range t.head[1:] {
		switch {
		case len(r.cells) == 1:
			whole++
		case len(r.cells) < header.end() || r.end() > len(header.cells):
			ragged++
		}
	}
	return []int{-t.matched, whole, header.number, ragged, -len(header.cells)}
}

// choose picks the separator. The zero trial stands for a file of one column, whose lines are not split.
func choose(trials []trial, format string) (trial, error) {
	splitting := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.head == nil || len(t.head[0].cells) == 1 })
	if len(splitting) == 0 {
		return trial{}, likeliestError(trials)
	}
	slices.SortStableFunc(splitting, func(a, b trial) int { return slices.Compare(a.rank(), b.rank()) })
	best := splitting[0]
	if len(splitting) > 1 && slices.Equal(best.rank(), splitting[1].rank()) && (format != "tsv" || best.separator != "\t") {
		return best, fmt.Errorf("its cells could be separated by %q or by %q; set separator to one of them", best.separator, splitting[1].separator)
	}
	return best, nil
}

// likeliestError is the error of the separator that got furthest, if any failed.
func likeliestError(trials []trial) (err error) {
	furthest := -1
	for _, t := range trials {
		if t.err != nil && t.cells > furthest {
			err, furthest = t.err, t.cells
		}
	}
	return err
}
