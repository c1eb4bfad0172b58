package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"github.com/baton/baton/processes/connect"
)

const loginTime = 30 * time.Second

// Check finds what is wrong with a connection's settings, without dialling.
// host_key may be left out, so that Test can show the server's.
func Check(c *connect.Connection) error {
	_, err := newLogin(c)
	return err
}

// Test connects and signs in, and changes nothing.
func Test(ctx context.Context, env *connect.Env, c *connect.Connection) error {
	p, err := newPool(env, c)
	if err != nil {
		return err
	}
	s, err := p.dial(ctx)
	if err == nil {
		s.hangUp()
	}
	return err
}

// login is how to reach and enter a server.
type login struct {
	dialer       *net.Dialer
	server, user string
	methods      []ssh.AuthMethod
	pinned       pins
	// account names the server and the user, who may each see other files.
	account string
	// keyType is that of the server's pinned key, once it has been met.
	keyType atomic.Pointer[string]
}

func newLogin(c *connect.Connection) (l *login, err error) {
	host := strings.Trim(c.Host, "[]")
	switch {
	case host == "":
		return nil, errors.New("host is missing")
	case strings.ContainsAny(host, "/@ ") || strings.Count(host, ":") == 1:
		return nil, errors.New("host must be only a name or an address, such as sftp.example.com; the port has its own field")
	case c.Port < 0 || c.Port > 65535:
		return nil, errors.New("port must be from 1 to 65535")
	case c.Username == "":
		return nil, errors.New("username is missing")
	}
	l = &login{server: net.JoinHostPort(host, strconv.Itoa(cmp.Or(c.Port, 22))), user: c.Username}
	l.account = "sftp:" + c.Username + "@" + strings.ToLower(l.server)
	if l.methods, err = authMethods(c); err != nil {
		return nil, err
	}
	l.pinned, err = parsePins(c.HostKey)
	return l, err
}

// dial signs in. A server has a key of each type and shows one, so the others are asked for before it is judged a stranger.
func (l *login) dial(ctx context.Context) (*session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, loginTime, fmt.Errorf("%w: no answer within %s", ErrUnreachable, loginTime))
	defer cancel()
	algorithms := keyAlgorithms(*cmp.Or(l.keyType.Load(), &l.pinned.keyType))
	var first *strangeKey
	for {
		s, err := l.try(ctx, algorithms)
		strange, isStrange := errors.AsType[*strangeKey](err)
		if isStrange {
			first = cmp.Or(first, strange)
			algorithms = slices.DeleteFunc(algorithms, func(name string) bool { return keyTypeOf(name) == strange.key.Type() })
			if len(l.pinned.fingerprints) > 0 && len(algorithms) > 0 {
				continue
			}
		}
		if _, noOtherKey := errors.AsType[*ssh.AlgorithmNegotiationError](err); isStrange || noOtherKey && first != nil {
			err = first
		}
		if err != nil {
			return nil, fmt.Errorf("SFTP server %s: %w", l.server, err)
		}
		return s, nil
	}
}

func (l *login) try(ctx context.Context, algorithms []string) (_ *session, err error) {
	s := new(session)
	if s.socket, err = l.dialer.DialContext(ctx, "tcp", l.server); err != nil {
		return nil, cmp.Or(context.Cause(ctx), unreachable(err))
	}
	unbind := context.AfterFunc(ctx, s.hangUp)
	err = l.signIn(s, algorithms)
	if !unbind() || err != nil {
		s.hangUp()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return s, nil
}

func (l *login) signIn(s *session, algorithms []string) error {
	conn, channels, requests, err := ssh.NewClientConn(s.socket, l.server, &ssh.ClientConfig{
		User: l.user, Auth: l.methods, HostKeyAlgorithms: algorithms, HostKeyCallback: l.judge,
	})
	_, isStrange := errors.AsType[*strangeKey](err)
	_, disagrees := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	switch {
	case isStrange || disagrees:
		return err
	case err != nil && strings.Contains(err.Error(), "unable to authenticate"): // it has no type
		return fmt.Errorf("it refused the password or private key of %s", l.user)
	case err != nil:
		return unreachable(err)
	}
	// Writes may overlap, since a file that fails is thrown away.
	if s.client, err = sftp.NewClient(ssh.NewClient(conn, channels, requests), sftp.UseConcurrentWrites(true)); err != nil {
		return fmt.Errorf("it let %s in, but offers no SFTP: %w", l.user, err)
	}
	return nil
}

func (l *login) judge(_ string, _ net.Addr, key ssh.PublicKey) error {
	if !slices.Contains(l.pinned.fingerprints, ssh.FingerprintSHA256(key)) {
		return &strangeKey{key, len(l.pinned.fingerprints) > 0}
	}
	l.keyType.Store(new(key.Type()))
	return nil
}

func unreachable(err error) error {
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		err = operation.Err
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, err)
}
