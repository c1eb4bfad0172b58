package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/catalog"
)

const progressPoll = 15 * time.Millisecond

type runCommand struct {
	File    string `arg:"" help:"A process file, in YAML or JSON."`
	Payload string `placeholder:"JSON" help:"The job's payload."`
	JSON    bool   `name:"json" help:"Print the summary as JSON."`
	connectionsFlag
	AllowCommands bool `env:"BATON_ALLOW_COMMANDS" help:"Let the process run programs on this machine."`
}

func (r runCommand) Run(ctx context.Context, c console) (err error) {
	file, err := readProcessFile(c, r.File)
	if err != nil {
		return err
	}
	connections, err := r.connections()
	if err != nil {
		return err
	}
	// An interrupt stops the run, so that the summary says what was done; it does not cut the store off.
	interrupted, ctx := ctx.Done(), context.WithoutCancel(ctx)
	options := app.Options{Log: c.logger(slog.LevelWarn)}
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
	if _, err := a.Catalog.SaveDraft(ctx, actor, catalog.Edit{Source: file.source, Publish: true}); err != nil {
		return err
	}
	request := control.JobRequest{Process: file.Name, Cycle: control.None}
	if r.Payload != "" {
		request.Payload = []byte(r.Payload)
	}
	job, err := a.Control.ScheduleJob(ctx, actor, request)
	if err != nil {
		return err
	}
	working, stopWork := context.WithCancel(ctx)
	worked := make(chan error, 1)
	go func() { worked <- a.Work(working) }()
	run, err := follow(ctx, a, actor, job, c, interrupted)
	stopWork()
	if err := errors.Join(err, <-worked); err != nil {
		return err
	}
	if err := summarise(c, a.Store.Read(ctx), run, r.JSON); err != nil {
		return err
	}
	return exitStatusOf(run.Status)
}

// follow shows a job's run until it has finished.
func follow(ctx context.Context, a *app.App, actor accounts.Actor, job models.Job, c console, interrupted <-chan struct{}) (run models.Run, err error) {
	bar := newProgress(c)
	defer bar.clear()
	for job.RunID.IsZero() {
		time.Sleep(time.Millisecond)
		if job, err = a.Store.Read(ctx).Job(job.ID); err != nil {
			return run, err
		}
	}
	for {
		if run, err = a.Store.Read(ctx).Run(job.RunID); err != nil || run.Status.Finished() {
			return run, err
		}
		if run.Status == status.RunPaused { // by expect, and nobody can unpause it here
			fmt.Fprintf(c.errs, "baton: %s\n", strings.SplitAfter(run.Error, ".")[0])
			return a.Control.StopRun(ctx, actor, run.ID)
		}
		bar.show(run)
		select {
		case <-time.After(progressPoll):
		case <-interrupted:
			interrupted = nil
			_, _ = a.Control.StopRun(ctx, actor, run.ID) // refused only if it has just finished
		}
	}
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
