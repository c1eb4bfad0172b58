package views

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestADiffNumbersEachLineAsItsFileDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 2))
	for range 200 {
		var before, after []string
		for i := range random.IntN(60) {
			line, fate := fmt.Sprint("line ", i), random.IntN(12)
			if fate != 0 {
				before = append(before, line)
			}
			if fate > 2 || fate == 0 {
				after = append(after, line)
			} else if fate == 2 {
				after = append(after, line+" changed")
			}
		}
		diff := DiffOf([]byte(strings.Join(before, "\r\n")), []byte(strings.Join(after, "\n")))
		if diff.Added-diff.Removed != len(after)-len(before) {
			t.Fatalf("%q to %q: %d added, %d removed", before, after, diff.Added, diff.Removed)
		}
		for _, hunk := range diff.Hunks {
			for _, line := range hunk {
				if text := strings.Join(line.Text[:], ""); line.Old > 0 && before[line.Old-1] != text || line.New > 0 && after[line.New-1] != text {
					t.Fatalf("%q to %q: %+v", before, after, line)
				}
			}
		}
	}
}

func TestADiffMarksTheWordsThatChanged(t *testing.T) {
	lines := DiffOf([]byte("n: body.revenue * 2\n"), []byte("n: body.net_revenue * 2\n")).Hunks[0]
	if lines[0].Text[1] != "revenue" || lines[1].Text[1] != "net_revenue" {
		t.Errorf("the lines are %+v", lines)
	}
}
