package behaviour

import (
	"os"
	"sync"
	"testing"

	"github.com/baton/baton/cmd/internal/services"
)

// The servers start with the first test that needs them. Each test has its own databases on them.
var (
	closers []func() error
	mariadb = sync.OnceValues(func() (*services.MariaDB, error) { return closedAtExit(services.StartMariaDB()) })
	redis   = sync.OnceValues(func() (*services.Redis, error) { return closedAtExit(services.StartRedis()) })
	closing sync.Mutex
)

func closedAtExit[T interface{ Close() error }](server T, err error) (T, error) {
	closing.Lock()
	defer closing.Unlock()
	if err == nil {
		closers = append(closers, server.Close)
	}
	return server, err
}

func TestMain(m *testing.M) {
	code := m.Run()
	for _, closeServer := range closers {
		_ = closeServer()
	}
	os.Exit(code)
}
