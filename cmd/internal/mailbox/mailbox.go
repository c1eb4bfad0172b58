// Package mailbox is an SMTP server on loopback that keeps what it receives, for the demo, benchmarks and tests.
package mailbox

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emersion/go-smtp"

	"github.com/baton/baton/processes/connect"
)

// Options sets up a Mailbox. The zero value takes anyone's mail, unencrypted, on a free port.
type Options struct {
	// Addr is the host and port to listen on.
	Addr string
	// TLS is offered by STARTTLS, or with Implicit spoken from the start.
	TLS      *tls.Config
	Implicit bool
	// Username and Password must be given by senders, if set.
	Username, Password string
	// Keep is how many of the newest messages are kept; 0 keeps all.
	Keep int
}

// Mailbox is safe for concurrent use.
type Mailbox struct {
	// Addr is the host and port, which a restart keeps.
	Addr string

	options           Options
	connections, open atomic.Int64

	mu       sync.Mutex
	stop     func()
	messages []Message
	received int
	refuse   func(Stage, string) int
}

// Start returns a Mailbox that is listening.
func Start(options Options) (*Mailbox, error) {
	m := &Mailbox{Addr: cmp.Or(options.Addr, "127.0.0.1:0"), options: options}
	addr, err := m.listen()
	m.Addr = addr
	return m, err
}

// Restart cuts every connection and listens again on the same port. The messages stay.
func (m *Mailbox) Restart() error {
	m.Stop()
	_, err := m.listen()
	return err
}

func (m *Mailbox) listen() (addr string, err error) {
	socket, err := net.Listen("tcp", m.Addr)
	if err != nil {
		return "", fmt.Errorf("starting the mailbox: %w", err)
	}
	counter := &counter{Listener: socket, mailbox: m}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{mailbox: m, conn: conn}, nil }))
	server.Domain, server.AllowInsecureAuth, server.EnableSMTPUTF8 = "mailbox.example", true, true
	server.TLSConfig, server.ErrorLog = m.options.TLS, log.New(io.Discard, "", 0)
	var listener net.Listener = counter
	if m.options.Implicit {
		listener = tls.NewListener(listener, m.options.TLS)
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // It ends with the listener.
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stop = func() {
		_ = socket.Close()
		serving.Wait()
		for conn := range counter.conns.Range {
			_ = conn.(net.Conn).Close()
		}
	}
	return socket.Addr().String(), nil
}

// Stop cuts every connection and stops listening.
func (m *Mailbox) Stop() {
	m.mu.Lock()
	stop := m.stop
	m.mu.Unlock()
	stop()
}

// Connection returns the settings that reach the Mailbox.
func (m *Mailbox) Connection(name string) *connect.Connection {
	addr, _ := net.ResolveTCPAddr("tcp", m.Addr)
	c := &connect.Connection{
		Name: name, Type: connect.SMTP, Host: addr.IP.String(), Port: addr.Port, TLS: "none",
		From: "Baton <baton@example.com>", Username: m.options.Username, Password: m.options.Password,
	}
	if m.options.Implicit {
		c.TLS = "implicit"
	} else if m.options.TLS != nil {
		c.TLS = "starttls"
	}
	return c
}

// Messages returns those that are kept, oldest first.
func (m *Mailbox) Messages() []Message {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.messages)
}

// Received counts the messages taken, kept or not.
func (m *Mailbox) Received() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.received
}

// Connections counts all that were ever made.
func (m *Mailbox) Connections() int { return int(m.connections.Load()) }

// Open counts the connections that are open now.
func (m *Mailbox) Open() int { return int(m.open.Load()) }

func (m *Mailbox) keep(message Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.received++
	if m.messages = append(m.messages, message); m.options.Keep > 0 && len(m.messages) > m.options.Keep {
		m.messages = m.messages[1:]
	}
}

// counter keeps track of a listener's connections.
type counter struct {
	net.Listener
	mailbox *Mailbox
	conns   sync.Map
}

func (c *counter) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c.mailbox.connections.Add(1)
	c.mailbox.open.Add(1)
	counted := &countedConn{conn, c}
	c.conns.Store(counted, true)
	return counted, nil
}

type countedConn struct {
	net.Conn
	counter *counter
}

func (c *countedConn) Close() error {
	if _, open := c.counter.conns.LoadAndDelete(c); open {
		c.counter.mailbox.open.Add(-1)
	}
	return c.Conn.Close()
}
