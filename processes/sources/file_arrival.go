package sources

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/processes/connect/files"
	"github.com/baton/baton/processes/expression"
)

// A run that a watch started waits this many seconds for another run to let go of its file.
const holderPatience = 60

// pathFromPayload reports whether the path says for itself which file an event is about, as when a marker announces another file.
func (f *File) pathFromPayload() bool {
	return slices.ContainsFunc(f.Path.Parts(), func(part expression.Part) bool {
		return part.Expr.Reads("trigger") && strings.Contains(part.Expr.String(), "payload")
	})
}

// NeedsContent reports whether a watch should hold back an empty file of this name, whose writer has yet to begin.
func (f *File) NeedsContent(name string) bool {
	return !f.pathFromPayload() || new(File).CheckName(name) == nil
}

// CheckWatch says why the source cannot read the files that a watch finds through a connection, if it cannot.
func (f *File) CheckWatch(connection string) error {
	if connection == f.Connection || f.pathFromPayload() {
		return nil
	}
	const local = "the files folder"
	return fmt.Errorf(`the watch looks at %s, and the process's source reads from %s; give both the same "connection"`,
		cmp.Or(connection, local), cmp.Or(f.Connection, local))
}

// gatherArrival reads the file for which a watch started the run, and reports whether that takes the place of the path.
func (g *gathering) gatherArrival(pattern files.Pattern, takes bool) (done bool, err error) {
	if g.Ledger == nil {
		return false, nil
	}
	arrival, err := g.Ledger.Arrival()
	if arrival == nil || err != nil {
		return false, err
	}
	if g.pathFromPayload() && (arrival.Connection != g.connection || path.Clean(pattern.String()) != arrival.Path) {
		return false, nil
	}
	if err := g.checkArrival(pattern, arrival); err != nil {
		return true, err
	}
	var folder string
	if takes {
		watched, err := files.Plain(arrival.Pattern)
		if err == nil {
			folder, err = g.prepareFolder(watched)
		}
		if err != nil {
			return true, fmt.Errorf("move_to: %w", err)
		}
	}
	return true, g.readArrival(arrival, folder)
}

func (g *gathering) checkArrival(pattern files.Pattern, arrival *Arrival) error {
	if err := g.CheckWatch(arrival.Connection); err != nil || !pattern.IsGlob() || pattern.Takes(path.Base(arrival.Path)) {
		return err
	}
	// The source has said which of this folder's files are its own.
	if shared, _ := g.place.LooksIn(pattern, path.Dir(arrival.Path)); shared { // reading the file meets any trouble again
		return fmt.Errorf("%s arrived, and was left because the source's path %s does not match it; rename the file, or watch that path instead", arrival.Path, pattern)
	}
	return nil
}

// readArrival takes the file too, given a folder to move it to. The watch starts no second run for it, so it is never left unsaid.
func (g *gathering) readArrival(arrival *Arrival, folder string) error {
	for range holderPatience {
		info, err := g.place.Stat(arrival.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return g.explainGone(arrival)
		case err != nil:
			return err
		case info != arrival.Info && !arrival.Again:
			g.note("Left %s: it has changed since it arrived, and the watch takes it for a new file", info.Path)
			return nil
		case folder == "":
			return g.read(info, nil)
		}
		if err := g.take(info, folder); !errors.Is(err, errTaken) {
			return err
		}
		if err := g.Env.Sleep(g.ctx, time.Second); err != nil {
			return err
		}
	}
	return fmt.Errorf("another run has taken a file named %s and has not moved it; requeue this run once that one has finished", arrival.Path)
}

func (g *gathering) explainGone(arrival *Arrival) error {
	address, err := g.place.Address(arrival.Path)
	if err != nil {
		return err
	}
	run, err := g.Ledger.Taker(arrival, address)
	switch {
	case err != nil:
		return err
	case run == "":
		return fmt.Errorf("%s arrived %s, and is no longer there", arrival.Path, g.place)
	}
	g.note("Did not read %s: run %s has its records", arrival.Path, run)
	return nil
}
