package services

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
)

const loopback = "127.0.0.1"

// Server is a Process with a loopback address and a temporary folder of its own.
type Server struct {
	*Process
	// Addr is the host and port, which a restart keeps.
	Addr string
	// Dir holds the server's data and log until Close.
	Dir string
}

// StartServer picks a free port and makes a folder, then runs the command that
// prepare returns for them, in that folder.
func StartServer(name string, prepare func(*Server) (Command, error)) (*Server, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "baton-"+name+"-")
	if err != nil {
		return nil, err
	}
	s := &Server{Addr: addr, Dir: dir}
	command, err := prepare(s)
	if err == nil {
		command.Dir, command.LogFile = dir, filepath.Join(dir, name+".log")
		s.Process, err = Start(command)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

// Close kills the server and removes its folder.
func (s *Server) Close() error {
	s.Kill()
	return os.RemoveAll(s.Dir)
}

func (s *Server) port() string { return s.Addr[len(loopback+":"):] }

// FreeAddr returns a loopback address that nothing listens on.
func FreeAddr() (string, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return "", fmt.Errorf("finding a free port: %w", err)
	}
	return listener.Addr().String(), listener.Close()
}

// Answers returns a Command.Ready that waits for HTTP 200 from the URL.
func Answers(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s answered %s", url, response.Status)
		}
		return nil
	}
}
