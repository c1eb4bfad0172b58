package services

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// Redis is a throwaway server with an append-only file, synced once a second.
type Redis struct {
	*Server
	databases atomic.Int64
}

// StartRedis starts an empty server with 4,096 databases.
func StartRedis() (*Redis, error) {
	server, err := StartServer("redis", func(s *Server) (Command, error) {
		return Command{
			Program: RedisProgram,
			Args: []string{
				"--bind", loopback, "--port", s.port(), "--databases", "4096",
				"--appendonly", "yes", "--appendfsync", "everysec",
			},
			Ready: func(ctx context.Context) error { return execRedis(ctx, s.Addr, "PING") },
		}, nil
	})
	if err != nil {
		return nil, err
	}
	return &Redis{Server: server}, nil
}

// NewURL returns the URL of a database that no earlier call returned.
func (r *Redis) NewURL() string {
	return fmt.Sprintf("redis://%s/%d", r.Addr, r.databases.Add(1)-1)
}

// Flush empties every database of the server, whoever uses it.
func (r *Redis) Flush() error {
	if err := execRedis(context.Background(), r.Addr, "FLUSHALL"); err != nil {
		return fmt.Errorf("flushing Redis: %w", err)
	}
	return nil
}

func execRedis(ctx context.Context, addr, command string) error {
	// The client retries and logs a refused connection, which is routine while the server starts.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	client := redis.NewClient(&redis.Options{Addr: addr, MaxRetries: -1, ContextTimeoutEnabled: true})
	defer client.Close()
	return client.Do(ctx, command).Err()
}
