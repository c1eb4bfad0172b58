package files

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/baton/baton/processes/connect"
)

// transferBytes is how much is sent or asked for at once, which SFTP splits into requests that overlap.
const transferBytes = 1 << 20

// Write makes a file, in the files folder or on the named SFTP connection, whole or not at all.
// It makes missing folders, and replaces a file of that name.
func Write(ctx context.Context, env *connect.Env, connection, name string, fill func(io.Writer) error) error {
	if strings.HasSuffix(name, "/") {
		return fmt.Errorf("%s names a folder; add a file name to it", name)
	}
	place, err := Open(ctx, env, connection)
	if err != nil {
		return err
	}
	defer place.Close()
	if err := place.MakeFolder(path.Dir(name)); err != nil {
		return err
	}
	draft := draftBeside(name)
	if err = cmp.Or(place.write(draft, name, fill), ctx.Err()); err == nil {
		err = place.explain("writing", name, place.replace(draft, name))
	}
	if err != nil {
		_ = place.remove(draft) // one that stays is hidden
	}
	return err
}

// draftBeside is a name that no glob matches.
func draftBeside(name string) string { return path.Join(path.Dir(name), ".baton-"+rand.Text()+".tmp") }

func (p *Place) write(draft, name string, fill func(io.Writer) error) error {
	old, err := p.stat(name)
	replaces := err == nil
	if replaces && old.IsDir() {
		return fmt.Errorf("%s %s is a folder; add a file name to it", name, p)
	}
	file, err := p.create(draft)
	if err != nil {
		return p.explain("writing", name, err)
	}
	if replaces {
		_ = file.Chmod(old.Mode().Perm()) // a private file stays so; some servers have no modes
	}
	buffer := bufio.NewWriterSize(file, transferBytes)
	if err := fill(buffer); err != nil {
		_ = file.Close()
		return err
	}
	return p.explain("writing", name, cmp.Or(buffer.Flush(), file.Sync(), file.Close()))
}
