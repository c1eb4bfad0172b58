package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/configs"
)

// settingFlags are the flags of the commands that open a lasting store.
type settingFlags struct {
	configs.Settings
	Config kong.ConfigFlag `placeholder:"FILE" help:"YAML file of settings, such as: listen: 127.0.0.1:8080. Flags and the environment go before it."`
}

// Validate is called by kong.
func (f settingFlags) Validate() error { return f.Check() }

type serveCommand struct {
	Flags    settingFlags `embed:""`
	NoWorker bool         `help:"Run no jobs here; leave them to baton worker."`
}

func (s serveCommand) Run(ctx context.Context, c console) error {
	options := app.Options{Settings: s.Flags.Settings, Version: currentVersion(), Log: c.logger(slog.LevelInfo)}
	return serve(ctx, options, !s.NoWorker, func(a *app.App) error {
		token, err := a.Accounts.SetupToken(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(c.out, "Baton is at %s\n", a.PublicURL())
		if token != "" {
			fmt.Fprintf(c.out, "\nOpen this link to create the first admin. It works once:\n\n  %s/setup?token=%s\n\n", a.PublicURL(), url.QueryEscape(token))
		}
		if s.NoWorker && !a.Shared() {
			a.Log.Warn("no job will run: the embedded store takes one process, and this one has --no-worker")
		}
		return nil
	})
}

// serve runs the pages, the API and perhaps a worker until ctx ends. It calls ready once the address is its own.
func serve(ctx context.Context, options app.Options, work bool, ready func(*app.App) error) (err error) {
	listener, err := net.Listen("tcp", options.Address())
	if err != nil {
		return fmt.Errorf("cannot listen on %s (BATON_LISTEN): %w", options.Address(), err)
	}
	defer listener.Close()
	options.Listen = listener.Addr().String()
	a, err := app.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	handler, err := a.Handler()
	if err != nil {
		return err
	}
	if err := ready(a); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return serveHTTP(ctx, listener, handler) })
	if work {
		group.Go(func() error { return a.Work(ctx) })
	}
	return group.Wait()
}

// serveHTTP answers requests until ctx ends, and then gives those under way a moment to finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving HTTP: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
