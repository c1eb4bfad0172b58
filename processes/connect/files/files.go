// Package files reaches the files folder and SFTP servers, which look alike through a Place.
// Paths have / between folders on every system.
package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/baton/baton/processes/connect"
)

// system is what differs between the files folder and an SFTP server.
type system interface {
	stat(name string) (fs.FileInfo, error)
	list(folder string) ([]fs.FileInfo, error)
	open(name string) (input, error)
	// create fails if the name is taken.
	create(name string) (output, error)
	makeFolder(name string) error
	remove(name string) error
	// rename may or may not write over a file; replace does.
	rename(from, to string) error
	replace(from, to string) error
	// address is the same for every way of naming a folder, on every worker.
	address(folder string) (string, error)
	close()
}

type input interface {
	io.ReaderAt
	io.Closer
}

type output interface {
	io.WriteCloser
	Chmod(fs.FileMode) error
	Sync() error
}

// Place is the files folder or an SFTP server, open for one piece of work. One goroutine uses it at a time.
type Place struct {
	system
	// where names it in messages.
	where string
}

// Open opens the named SFTP connection or, given no name, the files folder. Work on a server is cut off when ctx ends.
func Open(ctx context.Context, env *connect.Env, connection string) (*Place, error) {
	if connection == "" {
		folder, err := openLocal(env)
		return folder.place(), err
	}
	c, err := env.Connection(connection)
	if err != nil {
		return nil, err
	}
	server, err := openRemote(ctx, env, c)
	return &Place{server, "on " + connection}, err
}

// Close ends the piece of work.
func (p *Place) Close() { p.close() }

// String says where the place is: "in the files folder", or "on bank".
func (p *Place) String() string { return p.where }

// Info is a file as it was seen.
type Info struct {
	Path string
	Size int64
	// Changed is in nanoseconds since 1970; SFTP gives whole seconds.
	Changed int64
}

// Stat looks at a file. A folder, a pipe or a device is an error.
func (p *Place) Stat(name string) (Info, error) {
	info, err := p.stat(name)
	switch {
	case err != nil:
		return Info{}, p.explain("reading", name, err)
	case info.IsDir():
		return Info{}, fmt.Errorf("%s %s is a folder, not a file", name, p)
	case !info.Mode().IsRegular():
		return Info{}, fmt.Errorf("%s %s is not an ordinary file", name, p)
	}
	return Info{name, info.Size(), info.ModTime().UnixNano()}, nil
}

// Exists reports whether anything has the name.
func (p *Place) Exists(name string) (bool, error) {
	_, err := p.stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, p.explain("looking for", name, err)
}

// MakeFolder makes a folder and those above it, unless they are there.
func (p *Place) MakeFolder(name string) error {
	return p.explain("making the folder", name, p.makeFolder(name))
}

// Move renames a file. If the new name is taken, the error is fs.ErrExist.
// The look and the rename are two steps, so movers must agree among themselves who gets a name.
func (p *Place) Move(from, to string) error {
	taken, err := p.Exists(to)
	if err == nil && taken {
		err = fs.ErrExist
	}
	if err == nil {
		err = p.rename(from, to)
	}
	return p.explain("moving", from+" to "+to, err)
}

// Address is the same for every way of naming a file, on every worker. The file's folder must exist.
func (p *Place) Address(name string) (string, error) {
	folder, err := p.address(path.Dir(name))
	return path.Join(folder, path.Base(name)), p.explain("looking for", name, err)
}

// explain drops the system call and the real path from an error, and says what was being done.
func (p *Place) explain(doing, name string, err error) error {
	if err == nil {
		return nil
	}
	if wrapper, ok := errors.AsType[*os.LinkError](err); ok {
		err = wrapper.Err
	}
	for wrapper := new(fs.PathError); errors.As(err, &wrapper); {
		err = wrapper.Err
	}
	return fmt.Errorf("%s %s %s: %w", doing, name, p, reword(err))
}
