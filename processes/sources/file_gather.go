package sources

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/baton/baton/processes/connect/files"
)

// quietTime is how long a new file is watched before it is taken, since a move cannot be undone.
const quietTime = time.Second

var errTaken = errors.New("another run has taken it")

// gathering reads the files of one fetch.
type gathering struct {
	*File
	*visit
	emit func([]byte) error
}

func (g *gathering) gather() (err error) {
	if done, err := g.reread(); done || err != nil {
		return err
	}
	var pattern files.Pattern
	if !g.Path.IsZero() {
		if pattern, err = files.Fill(g.Path, g.Scope); err != nil {
			return fmt.Errorf("path: %w", err)
		}
	}
	takes := !g.MoveTo.IsZero() && g.Ledger != nil && g.Ledger.MayTake()
	if takes {
		if err := g.dropOwn(); err != nil {
			return err
		}
	}
	if done, err := g.gatherArrival(pattern, takes); done || err != nil {
		return err
	}
	if g.Path.IsZero() {
		return errors.New(`no file was uploaded with this job, and the source has no "path"; choose a file in Schedule a job`)
	}
	found, err := g.place.Find(pattern)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		g.note("No file matches %s %s", pattern, g.place)
	}
	if found = slices.DeleteFunc(found, g.tooYoung); takes && len(found) > 0 {
		return g.takeAll(pattern, found)
	}
	for _, info := range found {
		if err := g.read(info, nil); err != nil {
			return err
		}
	}
	return nil
}

// reread reads the files of the run that this one tries again, where they went, and reports whether there were any.
func (g *gathering) reread() (done bool, err error) {
	if g.Ledger == nil {
		return false, nil
	}
	earlier, err := g.Ledger.Earlier()
	if err != nil {
		return false, err
	}
	for _, file := range earlier {
		if file.Connection != g.connection {
			return true, fmt.Errorf("run %s read %s through another connection than the process has now; Schedule a job reads what is at the path", file.Run, file.Path)
		}
		if file.Fate == Held {
			if file, err = g.putAway(file); err != nil {
				return true, err
			}
		}
		if file.Fate == Returned {
			continue
		}
		info, err := g.place.Stat(file.Target)
		if file.Fate == Replaced {
			err = fmt.Errorf("%s was removed or replaced before run %s could move it, so it cannot be read again; Schedule a job reads what is there now", file.Path, file.Run)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("run %s moved %s to %s, and it is no longer there; put it back to requeue the run", file.Run, file.Path, file.Target)
		}
		if err == nil {
			err = g.read(info, nil)
		}
		if done = true; err != nil {
			return true, err
		}
	}
	return done, nil
}

// dropOwn lets go of what an earlier attempt at this fetch took, or it would be moved unread.
func (g *gathering) dropOwn() error {
	own, err := g.Ledger.Own()
	for _, file := range own {
		err = errors.Join(err, g.Ledger.Drop(file))
	}
	return err
}

func (g *gathering) age(info files.Info) time.Duration {
	return g.Env.Now().Sub(time.Unix(0, info.Changed))
}

func (g *gathering) tooYoung(info files.Info) bool {
	young := g.MinAge > 0 && g.age(info) < g.MinAge
	if young {
		g.note("Left %s for a later run: it is younger than min_age", info.Path)
	}
	return young
}

func (g *gathering) takeAll(pattern files.Pattern, found []files.Info) error {
	folder, err := g.prepareFolder(pattern)
	if err != nil {
		return fmt.Errorf("move_to: %w", err)
	}
	// SFTP's times are whole seconds, so a file can seem up to a second older than it is.
	if slices.ContainsFunc(found, func(info files.Info) bool { return g.age(info) < quietTime+time.Second }) {
		if err := g.Env.Sleep(g.ctx, quietTime); err != nil {
			return err
		}
	}
	for _, info := range found {
		if err := g.take(info, folder); errors.Is(err, errTaken) {
			g.note("Left %s: %v", info.Path, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// prepareFolder makes move_to before anything is read, so that a wrong one fails the fetch.
func (g *gathering) prepareFolder(pattern files.Pattern) (string, error) {
	folder, err := files.Path(g.MoveTo, g.Scope)
	if err != nil {
		return "", err
	}
	if err := g.place.MakeFolder(folder); err != nil {
		return "", err
	}
	again, err := g.place.LooksIn(pattern, folder)
	if again {
		err = fmt.Errorf("the path %s looks in %s too, so each file would be handled again; choose another folder", pattern, folder)
	}
	return folder, err
}

func (g *gathering) take(info files.Info, folder string) (err error) {
	wanted := Taken{Fate: Held, Connection: g.connection, Path: info.Path, Folder: folder}
	if wanted.Address, err = g.place.Address(info.Path); err != nil {
		return err
	}
	file, ok, err := g.Ledger.Take(wanted)
	if err == nil && ok && file.Foreign {
		if file, err = g.putAway(file); err != nil || file.Fate == Moved && !g.isThere(info) {
			return err
		}
		file, ok, err = g.Ledger.Take(wanted)
	}
	switch {
	case err != nil || ok && file.Digest != nil: // read already, under another name
		return err
	case !ok || file.Foreign:
		return errTaken
	case !g.isThere(info):
		g.note("Left %s: it is still being written, or has just gone", info.Path)
		return g.Ledger.Drop(file)
	}
	err = g.read(info, func(content *io.SectionReader) (err error) {
		file.Size = content.Size()
		file.Digest, err = digest(content, file.Size)
		return err
	})
	if err == nil {
		_, err = g.Ledger.Save(file)
	}
	return err
}

// isThere reports whether a file may be as it was seen. Reading it meets any other trouble again.
func (g *gathering) isThere(info files.Info) bool {
	return !errors.Is(g.place.Unchanged(info), files.ErrChanged)
}

// read emits one file's records. first, unless nil, sees the content before that.
func (g *gathering) read(info files.Info, first func(*io.SectionReader) error) error {
	if err := g.wait(); err != nil {
		return err
	}
	count := 0
	err := g.place.Read(info, func(content *io.SectionReader) (err error) {
		if first != nil {
			err = first(content)
		}
		if err == nil {
			count, err = g.parse(g.ctx, info.Path, content, g.emit)
		}
		return err
	})
	if errors.Is(err, files.ErrChanged) {
		return fmt.Errorf(`%w, so no file was taken; "min_age" leaves a file until it is whole`, err)
	}
	if err == nil {
		g.note("Read %s %s: %s", info.Path, g.place, english.Plural(count, "record", ""))
	}
	return err
}
