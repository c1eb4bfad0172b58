package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/sources"
)

type recordsCommand struct {
	File    string `arg:"" help:"A process file, in YAML or JSON."`
	Path    string `placeholder:"PATH" help:"A file or glob to read in place of a file source's path."`
	Payload string `placeholder:"JSON" help:"The job's payload."`
	connectionsFlag
}

func (r recordsCommand) Run(ctx context.Context, c console) error {
	file, err := readProcessFile(c, r.File)
	if err != nil {
		return err
	}
	env := connect.NewEnv()
	defer env.Close()
	if env.FilesDir, err = os.Getwd(); err != nil {
		return err
	}
	source, err := r.source(file.Process, env)
	if err != nil {
		return err
	}
	call, err := r.call(file.Process, env)
	if err != nil {
		return err
	}
	shown := func(text string) string { return oneLine(call.Env.Mask().Text(text)) }
	call.Log = func(message string) { fmt.Fprintln(c.errs, shown(message)) }
	out := bufio.NewWriterSize(c.out, 64<<10)
	err = source.Fetch(ctx, call, func(record []byte) error {
		_, _ = out.Write(record) // the next write fails likewise
		return out.WriteByte('\n')
	})
	if err = cmp.Or(err, out.Flush()); err != nil {
		_ = out.Flush() // so that the output ends with a whole line
		return errors.New(shown(err.Error()))
	}
	return nil
}

// source returns the process's source with --path in it. The person who types a path may name a file in any folder.
func (r recordsCommand) source(process *definition.Process, env *connect.Env) (_ sources.Kind, err error) {
	if r.Path == "" {
		return process.SourceKind(), nil
	}
	file := sources.ForUpload(process.SourceKind())
	if file == nil {
		return nil, fault.Errorf(fault.Invalid, "--path is for a file source, and the records of %s come from %s", process.Name, process.Source.KindName)
	}
	path := r.Path
	if file.Connection == "" && !filepath.IsLocal(path) {
		env.FilesDir, path = filepath.Dir(path), filepath.Base(path)
	}
	if file.Path, err = expression.ParseTemplate(filepath.ToSlash(path)); err == nil {
		err = file.Validate()
	}
	if err != nil {
		return nil, fault.Errorf(fault.Invalid, "--path: %w", err)
	}
	return file, nil
}

// call is that of a first run, started now. It has no ledger, so no file is taken or moved.
func (r recordsCommand) call(process *definition.Process, env *connect.Env) (*sources.Call, error) {
	connections, err := r.connections()
	if err != nil {
		return nil, err
	}
	for _, need := range (&definition.Process{Source: process.Source}).Needs() {
		if err := r.unmet(need, connections); err != nil {
			return nil, err
		}
	}
	call := &sources.Call{Env: env.With(connections)}
	var payload any
	if r.Payload != "" {
		call.Payload = []byte(r.Payload)
		if payload, err = expression.Decode(call.Payload); err != nil {
			return nil, fault.Errorf(fault.Invalid, "the payload: %w", err)
		}
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	call.Scope = &expression.Scope{
		Vars: process.Variables, Steps: map[string]any{},
		Trigger: map[string]any{"payload": payload, "timestamp": now},
		Run:     map[string]any{"id": "", "url": "", "started_at": now, "last_success_at": nil, "last_output": nil},
	}
	return call, nil
}
