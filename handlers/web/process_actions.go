package web

import (
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/views"
)

func confirmPause(v *visit) error { return v.show(views.ConfirmPause(v.frame, *v.frame.Process)) }

func confirmUnpause(v *visit) error {
	events, err := v.read.CountHeldJobs(v.frame.Process.Name, status.FromTrigger)
	if err != nil {
		return err
	}
	remedies, err := v.read.CountHeldJobs(v.frame.Process.Name, status.FromRemediation)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmUnpause(v.frame, *v.frame.Process, events, remedies))
}

func confirmStop(v *visit) error {
	process, err := v.read.Standing(v.gin.Param("name"), 1)
	if err != nil {
		return err
	}
	jobs, err := v.read.CountScheduledJobs(process.Name)
	if err != nil {
		return err
	}
	runs, err := v.read.UnfinishedRuns(process.Name)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmStop(v.frame, process, jobs, runs))
}

// onProcess gives a command about the process in the address, and goes back.
func onProcess(command func(context.Context, accounts.Actor, string) (models.Process, error), done views.Flash) handler {
	return func(v *visit) error {
		if _, err := command(v.ctx, v.frame.Actor, v.gin.Param("name")); err != nil {
			return err
		}
		return v.redirect(v.frame.Back, done)
	}
}
