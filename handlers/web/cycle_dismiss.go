package web

import (
	"github.com/baton/baton/views"
)

func confirmDismiss(v *visit) error {
	id, err := v.id("cycle")
	if err != nil {
		return err
	}
	cycle, err := v.read.Cycle(id)
	if err != nil {
		return err
	}
	process, err := v.read.Process(cycle.Process)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDismiss(v.frame, process))
}
