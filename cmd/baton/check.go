package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/audit"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
)

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Process files, in YAML or JSON. They are audited as each other's children."`
	connectionsFlag
}

func (k checkCommand) Run(c console) (failure error) {
	given := givenFiles{connectionsFlag: k.connectionsFlag, processes: map[string]*definition.Process{}, whole: len(k.Files) > 1}
	if given.known, failure = k.connections(); failure != nil {
		return failure
	}
	read := make([]*definition.Process, len(k.Files))
	paths := map[string]string{}
	for i, path := range k.Files {
		file, err := readProcessFile(c, path)
		if err != nil {
			failure, given.whole = err, false
			continue
		}
		if first := paths[file.Name]; first != "" && first != path {
			fmt.Fprintf(c.errs, "%s: warning: %s is named %s too, and is the one that counts as a child\n", path, first, file.Name)
		} else {
			paths[file.Name], given.processes[file.Name] = path, file.Process
		}
		read[i] = file.Process
	}
	for i, process := range read {
		if process != nil {
			failure = cmp.Or(given.audit(c, k.Files[i], process), failure)
		}
	}
	return failure
}

// givenFiles is the workspace that the command line makes.
type givenFiles struct {
	connectionsFlag
	known     []*connect.Connection
	processes map[string]*definition.Process
	// whole says that a process which is not among the files is missing. A file that is checked alone makes no such claim.
	whole bool
}

func (g givenFiles) audit(c console, path string, process *definition.Process) error {
	findings, err := audit.Of(process, g)
	if err != nil {
		return err
	}
	for _, finding := range findings {
		if finding.Step != "" {
			finding.Message = "step " + finding.Step + ": " + finding.Message
		}
		if finding.Severity == audit.Warning {
			finding.Message = "warning: " + finding.Message
		}
		fmt.Fprintf(c.errs, "%s: %s\n", path, finding.Message)
	}
	if audit.HasErrors(findings) {
		return exitStatus(exitBadInput)
	}
	fmt.Fprintf(c.out, "%s: ok\n", path)
	return nil
}

func (g givenFiles) Connection(need connect.Need) (*connect.Connection, error) {
	if g.Connections == "" {
		return nil, nil
	}
	if err := g.unmet(need, g.known); err != nil {
		return nil, err
	}
	return g.known[slices.IndexFunc(g.known, func(c *connect.Connection) bool { return c.Name == need.Name })], nil
}

func (g givenFiles) Process(name string) (*definition.Process, error) {
	if process := g.processes[name]; process != nil || !g.whole {
		return process, nil
	}
	return nil, fault.Errorf(fault.NotFound, "there is no process %q among the files%s", name, expression.Suggest(name, slices.Collect(maps.Keys(g.processes))))
}
