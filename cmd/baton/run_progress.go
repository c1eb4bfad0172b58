package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
)

// progress shows how far a run is: as a bar on a terminal, and elsewhere only by saying when it waits.
type progress struct {
	errs, terminal io.Writer
	bar            *progressbar.ProgressBar
	// told holds, for each process and reason, the end of the wait that was last announced.
	told map[[2]string]models.Instant
}

func newProgress(c console) *progress {
	p := &progress{errs: c.errs, terminal: io.Discard, told: map[[2]string]models.Instant{}}
	if file, ok := c.errs.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// waiting says what a run waits for, unless it has been said and that wait is not over.
func (p *progress) waiting(run models.Run, wait control.Wait) {
	key := [2]string{run.Process, wait.Reason}
	if until, told := p.told[key]; told && (until == wait.Until || until > models.At(time.Now())) {
		return
	}
	p.told[key] = wait.Until
	text := run.Process + ": " + wait.Reason
	if wait.Detail != "" {
		text += " (" + wait.Detail + ")"
	}
	if wait.Until != 0 && !wait.Approval() {
		text += ", until " + wait.Until.String()
	}
	if run.Pending() > 0 {
		text += fmt.Sprintf(", with %d of %d records left", run.Pending(), run.Total)
	}
	p.say(text + ". Ctrl+C stops the run.")
}

func (p *progress) say(line string) {
	p.clear()
	fmt.Fprintln(p.errs, oneLine(line))
}

func (p *progress) show(run models.Run) {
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
