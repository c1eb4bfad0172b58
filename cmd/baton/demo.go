package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/configs"
	"github.com/baton/baton/configs/examples"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/jobs/schedules"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/connect"
)

const (
	anyPort = "127.0.0.1:0"
	// demoLatency makes the sample runs slow enough to watch.
	demoLatency = 80 * time.Millisecond
	// demoChanges is how often something changes in the sample back office.
	demoChanges = 45 * time.Second
)

const demoWelcome = `The demo is running. Open this link:

  %s/enter?token=%s

The mail that it sends stays on this computer, at %s
Its files are in %s

Ctrl+C ends it. Nothing is kept.
`

type demoCommand struct {
	Listen     string `env:"BATON_LISTEN" placeholder:"HOST:PORT" help:"Address to listen on; 127.0.0.1:8080, or a free port if that is taken."`
	URL        string `env:"BATON_URL" name:"url" help:"Address at which you reach the pages, for the link."`
	AdminToken string `env:"BATON_ADMIN_TOKEN" placeholder:"TOKEN" help:"An admin's API token, 32 characters or more."`
}

func (d demoCommand) Run(ctx context.Context, c console) (err error) {
	settings := configs.Settings{Listen: d.Listen, URL: d.URL, AdminToken: d.AdminToken}
	if d.Listen == "" && !isFree(settings.Address()) {
		settings.Listen = anyPort
	}
	if settings.DataDir, err = os.MkdirTemp("", "baton-demo-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(settings.DataDir)) }()

	site, err := backoffice.OpenSite(backoffice.Options{Latency: demoLatency}, settings.Files(), time.Now)
	if err != nil {
		return err
	}
	defer site.Close()
	office, err := net.Listen("tcp", anyPort)
	if err != nil {
		return fmt.Errorf("starting the sample back office: %w", err)
	}
	// The back office outlasts the worker, whose steps in flight still call it.
	open, closeOffice := context.WithCancel(context.WithoutCancel(ctx))
	closed := make(chan error, 1)
	go func() { closed <- serveHTTP(open, office, site) }()
	go site.Stir(open, demoChanges)
	defer func() {
		closeOffice()
		err = errors.Join(err, <-closed)
	}()

	return serve(ctx, app.Options{Settings: settings, Version: currentVersion(), Log: c.logger(slog.LevelWarn)}, true, func(a *app.App) error {
		officeURL := "http://" + office.Addr().String()
		if err := startSamples(ctx, a, site.Connections(officeURL)); err != nil {
			return err
		}
		token, err := a.Accounts.DemoToken(ctx)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(c.out, demoWelcome, a.PublicURL(), url.QueryEscape(token), officeURL, settings.Files())
		return err
	})
}

func isFree(address string) bool {
	listener, err := net.Listen("tcp", address)
	return err == nil && listener.Close() == nil
}

func startSamples(ctx context.Context, a *app.App, connections []*connect.Connection) error {
	names, err := fs.Glob(examples.Files, "*.yaml")
	if err != nil {
		return err
	}
	actor := accounts.Actor{Name: "the demo", Role: accounts.Admin}
	for _, connection := range connections {
		if err := a.Catalog.SaveConnection(ctx, actor, connection); err != nil {
			return fmt.Errorf("adding the sample connection %s: %w", connection.Name, err)
		}
	}
	var published []string
	for _, name := range names {
		source, err := examples.Files.ReadFile(name)
		if err != nil {
			return err
		}
		draft, err := a.Catalog.SaveDraft(ctx, actor, catalog.Edit{Source: source, Publish: true})
		if err != nil {
			return fmt.Errorf("publishing the sample %s: %w", name, err)
		}
		published = append(published, draft.Process)
	}
	for _, name := range published {
		if strings.HasPrefix(name, "close-") {
			continue // month-end-close starts those
		}
		if _, err := a.Control.ScheduleJob(ctx, actor, control.JobRequest{Process: name}); err != nil {
			return fmt.Errorf("starting the sample %s: %w", name, err)
		}
	}
	thirdWorkingDay := schedules.Defaults()
	thirdWorkingDay.Rule = models.Rule{WorkdayDay: 3, WorkdayTime: "09:00", Calendar: "de", Timezone: "Europe/Berlin"}
	_, err = a.Schedules.Create(ctx, actor, "month-end-close", thirdWorkingDay)
	return err
}
