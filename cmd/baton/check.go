package main

import (
	"fmt"

	"github.com/baton/baton/processes/connect"
)

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Process files, in YAML or JSON."`
	connectionsFlag
}

func (k checkCommand) Run(c console) (failure error) {
	connections, err := k.connections()
	if err != nil {
		return err
	}
	for _, path := range k.Files {
		if err := k.check(c, path, connections); err != nil {
			failure = err
		} else {
			fmt.Fprintf(c.out, "%s: ok\n", path)
		}
	}
	return failure
}

func (k checkCommand) check(c console, path string, connections []*connect.Connection) error {
	file, err := readProcessFile(c, path)
	if err != nil || k.Connections == "" {
		return err
	}
	for _, need := range file.Needs() {
		if problem := k.unmet(need, connections); problem != nil {
			fmt.Fprintf(c.errs, "%s: %v\n", path, problem)
			err = exitStatus(exitBadInput)
		}
	}
	return err
}
