package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/baton/baton/cmd/internal/services"
)

const (
	asynq = "asynq"
	bare  = "bare"
)

func peerName(peer string) string {
	return map[string]string{asynq: "Asynq + GORM", bare: "bare (records nothing)"}[peer]
}

// buildPeers compiles the nested module, which keeps the peers' libraries out of Baton's go.mod.
func buildPeers(dir string) (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	return services.Build(filepath.Join(root, "cmd", "bench", "peers"), ".", filepath.Join(dir, "peers"))
}

// timePeer has a peer run a workload, and checks its work against the ledger.
func (b *bench) timePeer(ctx context.Context, peer, workload string, n int) (took time.Duration, err error) {
	needsStores := peer != bare
	err = b.fresh(ctx, needsStores, func(ctx context.Context, s stores) error {
		args := []string{
			"-engine", peer, "-workload", workload, "-n", strconv.Itoa(n), "-office", b.office.url,
			"-in-flight", strconv.Itoa(inFlight), "-clients", strconv.Itoa(clients), "-settle", settle.String(),
		}
		if needsStores {
			dsn, err := s.db.NewDatabase()
			if err != nil {
				return err
			}
			args = append(args, "-mysql", dsn, "-redis", s.queue.Addr)
		}
		cmd := exec.CommandContext(ctx, b.peerProgram, args...)
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err != nil {
			return err
		}
		if took, err = time.ParseDuration(strings.TrimSpace(string(output))); err != nil {
			return err
		}
		return b.office.verify(ctx, n)
	})
	if err != nil {
		return 0, fmt.Errorf("%s: %w", peerName(peer), err)
	}
	return took, nil
}
