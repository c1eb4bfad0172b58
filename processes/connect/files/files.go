// Package files reaches the files folder and SFTP servers.
package files

import (
	"context"
	"errors"
	"io"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// Check finds what is wrong with a connection's settings, without dialling.
func Check(*connect.Connection) error { return errors.ErrUnsupported }

// Test connects and signs in, and changes nothing.
func Test(context.Context, *connect.Env, *connect.Connection) error { return errors.ErrUnsupported }

// Write makes a file, in the files folder or on the named SFTP connection, whole or not at all.
func Write(_ context.Context, _ *connect.Env, _, _ string, _ func(io.Writer) error) error {
	return errors.ErrUnsupported
}

// Local returns the real path of a file inside the files folder, for what cannot be handed an open file.
func Local(*connect.Env, string) (string, error) { return "", errors.ErrUnsupported }

// ReadLocal returns a file inside the files folder, of at most limit bytes.
func ReadLocal(*connect.Env, string, int64) ([]byte, error) { return nil, errors.ErrUnsupported }

// Path fills in a path's template. A value cannot add a folder to it, unless the value is the whole path.
func Path(expression.Template, *expression.Scope) (string, error) { return "", errors.ErrUnsupported }
