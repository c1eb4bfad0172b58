package views

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
)

// Diff is how one text differs from another, for the template "diff". It has no hunks if they are the same.
type Diff struct {
	Hunks          [][]DiffLine
	Added, Removed int
}

// DiffLine is a line that was added, was removed, or stands near one that was.
type DiffLine struct {
	// Change is "added", "removed" or empty.
	Change string
	// Old and New are its numbers in the two texts; 0 in one that lacks it.
	Old, New int
	// Text is the line in three parts. The second is what differs from the line that it replaces, if there is one.
	Text [3]string
}

// DiffOf compares two texts by line, whatever their line ends.
func DiffOf(old, new []byte) (diff Diff) {
	before := wholeLines(old)
	// This fails only for edits that are not of the text.
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, wholeLines(new)), udiff.DefaultContextLines)
	for _, hunk := range unified.Hunks {
		var lines []DiffLine
		at := hunk.FromLine
		for _, line := range hunk.Lines {
			shown := DiffLine{Old: at, New: at + diff.Added - diff.Removed, Text: [3]string{strings.TrimSuffix(line.Content, "\n")}}
			switch line.Kind {
			case udiff.Insert:
				shown.Change, shown.Old = "added", 0
				diff.Added++
			case udiff.Delete:
				shown.Change, shown.New = "removed", 0
				diff.Removed++
			}
			if lines = append(lines, shown); line.Kind != udiff.Insert {
				at++
			}
		}
		markReplaced(lines)
		diff.Hunks = append(diff.Hunks, lines)
	}
	return diff
}

func wholeLines(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	return strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") + "\n"
}

// markReplaced pairs removed lines with as many added ones that follow them.
func markReplaced(lines []DiffLine) {
	span := func(from int, change string) (n int) {
		for from+n < len(lines) && lines[from+n].Change == change {
			n++
		}
		return n
	}
	for i := 0; i < len(lines); {
		removed := span(i, "removed")
		if span(i+removed, "added") == removed {
			for j := i; j < i+removed; j++ {
				markWords(&lines[j].Text, &lines[j+removed].Text)
			}
		}
		i += max(1, removed)
	}
}

// markWords sets apart what lies between the words that two lines start and end with alike.
func markWords(a, b *[3]string) {
	x, y := []rune(a[0]), []rune(b[0])
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	head, tail, most := 0, 0, min(len(x), len(y))
	for head < most && x[head] == y[head] {
		head++
	}
	for head > 0 && inWord(x[head-1]) {
		head--
	}
	for head+tail < most && x[len(x)-1-tail] == y[len(y)-1-tail] {
		tail++
	}
	for tail > 0 && inWord(x[len(x)-tail]) {
		tail--
	}
	*a = [3]string{string(x[:head]), string(x[head : len(x)-tail]), string(x[len(x)-tail:])}
	*b = [3]string{string(y[:head]), string(y[head : len(y)-tail]), string(y[len(y)-tail:])}
}
