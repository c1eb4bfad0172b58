package mail

import (
	"time"

	"github.com/baton/baton/processes/connect"
)

// Check finds what Send would refuse before it turns to the server.
func (m *Message) Check(c *connect.Connection, now time.Time) error {
	_, err := m.seal(c, now)
	return err
}
