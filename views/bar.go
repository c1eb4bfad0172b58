package views

import (
	"fmt"

	"github.com/baton/baton/models"
)

// bar is a run's progress, drawn in SVG 100 units wide.
type bar struct {
	Label    string
	Segments []segment
}

type segment struct{ Tone, X, Width string }

func barOf(t models.Tally) bar {
	b := bar{Label: fmt.Sprintf("%s of %s handled", number(t.Total-t.Pending()), count(t.Total, "record"))}
	x := 0.0
	add := func(tone string, n int) {
		if n == 0 || t.Total == 0 {
			return
		}
		width := 100 * float64(n) / float64(t.Total)
		// One failure in a million records must still be seen.
		drawn := max(width, 1)
		b.Segments = append(b.Segments, segment{tone, fmt.Sprintf("%.2f", min(x, 100-drawn)), fmt.Sprintf("%.2f", drawn)})
		x += width
	}
	add("good", t.Completed)
	add("quiet", t.Skipped)
	add("bad", t.Failed)
	return b
}
