package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/catalog"
)

type runCommand struct {
	File    string   `arg:"" help:"A process file, in YAML or JSON."`
	Others  []string `arg:"" optional:"" help:"The files of the processes that it calls, or names in on_failure."`
	Payload string   `placeholder:"JSON" help:"The job's payload."`
	DryRun  bool     `help:"Do only the steps that read, and show what the others would have sent."`
	JSON    bool     `name:"json" help:"Print the summary as JSON."`
	connectionsFlag
	AllowCommands bool `env:"BATON_ALLOW_COMMANDS" help:"Let the process run programs on this machine."`
}

func (r runCommand) Run(ctx context.Context, c console) (err error) {
	files, err := readProcessFiles(c, append([]string{r.File}, r.Others...))
	if err != nil {
		return err
	}
	connections, err := r.connections()
	if err != nil {
		return err
	}
	// An interrupt stops the run, so that the summary says what was done; it does not cut the store off.
	interrupted, ctx := ctx.Done(), context.WithoutCancel(ctx)
	options := app.Options{Log: c.logger(slog.LevelWarn), Silent: true}
	options.AllowCommands = r.AllowCommands
	if options.FilesDir, err = os.Getwd(); err != nil {
		return err
	}
	if options.DataDir, err = os.MkdirTemp("", "baton-run-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(options.DataDir)) }()
	a, err := app.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()

	actor := accounts.Actor{Name: "the command line", Role: accounts.Admin}
	for _, connection := range connections {
		if err := a.Catalog.SaveConnection(ctx, actor, connection); err != nil {
			return fmt.Errorf("%s: connection %q: %w", r.Connections, connection.Name, err)
		}
	}
	for _, file := range files {
		if _, err := a.Catalog.SaveDraft(ctx, actor, catalog.Edit{Source: file.source, Publish: true}); err != nil {
			return err
		}
	}
	job, err := r.start(ctx, a.Control, actor, files[0].Name)
	if err != nil {
		return err
	}
	working, stopWork := context.WithCancel(ctx)
	worked := make(chan error, 1)
	go func() { worked <- a.Work(working) }()
	run, err := follower{a, actor, newProgress(c)}.follow(ctx, job.ID, interrupted)
	stopWork()
	if err := errors.Join(err, <-worked); err != nil {
		return err
	}
	if err := summarise(c, a.Store.Read(ctx), run, r.JSON); err != nil {
		return err
	}
	return exitStatusOf(run.Status)
}

func (r runCommand) start(ctx context.Context, commands *control.Control, actor accounts.Actor, process string) (models.Job, error) {
	var payload []byte
	if r.Payload != "" {
		payload = []byte(r.Payload)
	}
	if r.DryRun {
		return commands.Test(ctx, actor, control.TestRequest{Process: process, Payload: payload})
	}
	return commands.ScheduleJob(ctx, actor, control.JobRequest{Process: process, Payload: payload, Cycle: control.None})
}

func exitStatusOf(outcome status.Run) error {
	switch outcome {
	case status.RunSucceeded:
		return nil
	case status.RunPartial:
		return exitStatus(exitPartial)
	default:
		return exitStatus(exitFailed)
	}
}
