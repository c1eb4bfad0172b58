package web

import (
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/views"
)

func confirmProcess(word func(views.Frame, models.Standing) views.Confirm) handler {
	return inProcess(func(v *visit) error { return v.show(word(v.frame, *v.frame.Process)) })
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
