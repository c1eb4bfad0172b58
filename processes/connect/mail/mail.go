// Package mail reaches mail servers.
package mail

import (
	"context"
	"errors"

	"github.com/baton/baton/processes/connect"
)

// Check finds what is wrong with a connection's settings, without dialling.
func Check(*connect.Connection) error { return errors.ErrUnsupported }

// Test connects and signs in, and changes nothing.
func Test(context.Context, *connect.Env, *connect.Connection) error { return errors.ErrUnsupported }
