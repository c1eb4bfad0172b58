package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/baton/baton/models"
)

// progress shows how far a run is: as a bar on a terminal, and elsewhere only by saying when it waits.
type progress struct {
	errs, terminal io.Writer
	bar            *progressbar.ProgressBar
	waitsUntil     models.Instant
}

func newProgress(c console) *progress {
	p := &progress{errs: c.errs, terminal: io.Discard}
	if file, ok := c.errs.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

func (p *progress) show(run models.Run) {
	if run.WakeAt != 0 && run.WakeAt != p.waitsUntil {
		p.waitsUntil = run.WakeAt
		p.clear()
		fmt.Fprintf(p.errs, "Waiting until %s, with %d of %d records left. Ctrl+C stops the run.\n", run.WakeAt, run.Pending(), run.Total)
	}
	if run.Total == 0 {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(run.Total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(run.Process),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(80*time.Millisecond))
	}
	_ = p.bar.Set(run.Total - run.Pending()) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
