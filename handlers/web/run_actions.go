package web

import (
	"context"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/views"
)

func confirmRun(word func(views.Frame, models.Run, models.Process) views.Confirm) handler {
	return func(v *visit) error {
		run, err := v.run()
		if err != nil {
			return err
		}
		process, err := v.read.Process(run.Process)
		if err != nil {
			return err
		}
		return v.show(word(v.frame, run, process))
	}
}

// onID gives a command about the run, job or cycle in the address, and goes back.
func onID[T any](thing string, command func(context.Context, accounts.Actor, models.ID) (T, error), done views.Flash) handler {
	return func(v *visit) error {
		id, err := v.id(thing)
		if err != nil {
			return err
		}
		if _, err := command(v.ctx, v.frame.Actor, id); err != nil {
			return err
		}
		return v.redirect(v.frame.Back, done)
	}
}
