package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/baton/baton/processes/connect"
)

var errOutside = errors.New("it leads outside that folder, or through a link to an absolute path")

// reword puts the system's errors in users' terms.
func reword(err error) error {
	switch {
	case err.Error() == "path escapes from parent": // os does not export it
		return errOutside
	case errors.Is(err, syscall.EXDEV):
		return errors.New("the two folders are on different disks or mounts")
	default:
		return err
	}
}

// local is the files folder. Every call goes through the root, so neither .. nor a link leads out of it.
type local struct {
	root *os.Root
	// given is the folder's absolute path, and real the same with links followed.
	given, real string
}

func openLocal(env *connect.Env) (l *local, err error) {
	if env.FilesDir == "" {
		return nil, errors.New("no files folder is set")
	}
	l = new(local)
	if l.given, err = filepath.Abs(env.FilesDir); err == nil {
		l.real, err = filepath.EvalSymlinks(l.given)
	}
	if err == nil {
		l.root, err = os.OpenRoot(l.real)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the files folder: %w", err)
	}
	return l, nil
}

// inside makes a path relative to the folder. One that is elsewhere is left for the root to refuse.
func (l *local) inside(name string) string {
	name = filepath.Clean(name)
	for _, folder := range []string{l.given, l.real} {
		if relative, err := filepath.Rel(folder, name); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return name
}

func (l *local) stat(name string) (fs.FileInfo, error) { return l.root.Stat(l.inside(name)) }

func (l *local) open(name string) (input, error) { return l.root.Open(l.inside(name)) }

func (l *local) makeFolder(name string) error { return l.root.MkdirAll(l.inside(name), 0o777) }

func (l *local) remove(name string) error { return l.root.Remove(l.inside(name)) }

func (l *local) replace(from, to string) error { return l.rename(from, to) }

func (l *local) close() { _ = l.root.Close() }

func (l *local) list(folder string) ([]fs.FileInfo, error) {
	dir, err := l.root.Open(l.inside(folder))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdir(0)
}

func (l *local) create(name string) (output, error) {
	return l.root.OpenFile(l.inside(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// rename also flushes both folders, or a power cut could undo what the store says was done.
func (l *local) rename(from, to string) error {
	if err := l.root.Rename(l.inside(from), l.inside(to)); err != nil {
		return err
	}
	for _, name := range []string{to, from} {
		if dir, err := l.root.Open(l.inside(path.Dir(name))); err == nil {
			_ = dir.Sync() // not every system can
			_ = dir.Close()
		}
	}
	return nil
}

// address is relative, since workers may mount the folder in different places.
func (l *local) address(folder string) (string, error) {
	if _, err := l.stat(folder); err != nil {
		return "", err
	}
	followed, err := filepath.EvalSymlinks(filepath.Join(l.real, l.inside(folder)))
	return path.Join("files:", filepath.ToSlash(l.inside(followed))), err
}

// Local returns the real path of a file inside the files folder, for what cannot be handed an open file.
// The file need not exist.
func Local(env *connect.Env, name string) (string, error) {
	folder, err := openLocal(env)
	if err != nil {
		return "", err
	}
	defer folder.close()
	if _, err := folder.place().Exists(name); err != nil {
		return "", err
	}
	return filepath.Join(folder.real, folder.inside(name)), nil
}

// ReadLocal returns a file inside the files folder, of at most limit bytes.
func ReadLocal(env *connect.Env, name string, limit int64) ([]byte, error) {
	folder, err := openLocal(env)
	if err != nil {
		return nil, err
	}
	defer folder.close()
	place := folder.place()
	info, err := place.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Size > limit {
		return nil, fmt.Errorf("%s is %s, over the limit of %s", name, size(info.Size), size(limit))
	}
	content := make([]byte, info.Size)
	return content, place.Read(info, func(file *io.SectionReader) error {
		_, err := io.ReadFull(file, content)
		return err
	})
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

func (l *local) place() *Place { return &Place{l, "in the files folder"} }
