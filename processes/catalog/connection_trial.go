package catalog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/files"
	"github.com/baton/baton/processes/connect/mail"
	"github.com/baton/baton/processes/connect/sqldb"
)

const trialTime = 20 * time.Second

// Trial is how a test of a connection went.
type Trial struct {
	Name, Type string
	OK         bool
	Message    string
}

// TestConnection connects and signs in from this server, and changes nothing. A failure to is the Trial's, not an error.
func (c *Catalog) TestConnection(ctx context.Context, actor accounts.Actor, name string) (Trial, error) {
	if err := actor.Require(accounts.Admin, "testing a connection"); err != nil {
		return Trial{}, err
	}
	row, err := c.store.Read(ctx).Connection(name)
	if err != nil {
		return Trial{}, err
	}
	connection, err := c.unseal(row)
	if err != nil {
		return Trial{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	env := c.env.With([]*connect.Connection{connection})
	message, err := try(ctx, env, connection)
	if errors.Is(err, context.DeadlineExceeded) {
		message = fmt.Sprintf("the server did not answer within %s", trialTime)
	} else if err != nil {
		message = err.Error()
	}
	return Trial{Name: name, Type: connection.Type, OK: err == nil, Message: models.Message(env.Mask().Text(message))}, nil
}

func try(ctx context.Context, env *connect.Env, c *connect.Connection) (string, error) {
	if env.Wait(ctx, c.Name) != nil {
		return "", fmt.Errorf("it was not tested: its rate limit of %s gave no turn within %s", c.RateLimit, trialTime)
	}
	switch c.Type {
	case connect.SQL:
		return "the database answered", sqldb.Test(ctx, env, c)
	case connect.SMTP:
		return "the mail server accepted the connection; no message was sent", mail.Test(ctx, env, c)
	case connect.SFTP:
		return "the server showed the pinned host key and accepted the credentials", files.Test(ctx, env, c)
	default:
		return env.Probe(ctx, c.Name)
	}
}
