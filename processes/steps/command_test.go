//go:build unix

package steps_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
	"github.com/baton/baton/processes/steps"
)

func commandCall(t *testing.T) *steps.Call {
	call := newCall(t, "")
	call.Env.AllowCommands, call.Env.FilesDir = true, t.TempDir()
	return call
}

func TestACommandGetsItsArgumentsAndInputUnchanged(t *testing.T) {
	call := commandCall(t)
	if err := os.WriteFile(filepath.Join(call.Env.FilesDir, "show"), []byte("#!/bin/sh\nprintf '[%s]' \"$@\" *; cat"), 0o700); err != nil {
		t.Fatal(err)
	}
	step := parseStep(t, `command: {args: [./show, "{{ record.note }}", "$HOME; *", "", 004210, "{{ record.id }}"], stdin: {amount: "{{ record.amount }}"}}`)
	output, err := step.Run(t.Context(), call)
	want := `{"exit_code":0,"stdout":"[a\"\r\nb][$HOME; *][][004210][9007199254740993][show]{\"amount\":0.1}"}`
	if got := expression.Text(output); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestACommandInheritsNoSettings(t *testing.T) {
	t.Setenv("BATON_SECRET_KEY", "plum")
	t.Setenv("PGPASSWORD", "plum")
	t.Setenv("TZ", "Europe/Berlin")
	output, err := parseStep(t, "command: {args: [env]}").Run(t.Context(), commandCall(t))
	if got := expression.Text(output); err != nil || strings.Contains(got, "plum") || !strings.Contains(got, "TZ=Europe/Berlin") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCommandsAreOffUnlessAllowed(t *testing.T) {
	call, step := newCall(t, ""), parseStep(t, "command: {args: [env]}")
	_, running := step.Run(t.Context(), call)
	for _, err := range []error{step.(steps.Conditional).Ready(call.Env), running} {
		if err == nil || !strings.Contains(err.Error(), "BATON_ALLOW_COMMANDS") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDataCannotChooseTheProgram(t *testing.T) {
	parseStep(t, `command: {args: ["{{ vars.base }}/tool"]}`)
	_, err := definition.Parse([]byte(`{name: p, steps: [{id: a, command: {args: ["tool {{ record.id }}"]}}]}`))
	if err == nil || !strings.Contains(err.Error(), "can read only vars") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedCommandSaysHowItEnded(t *testing.T) {
	for _, c := range []struct {
		args, output, ending string
		started, unknown     bool
	}{
		{`sh, -c, "echo half; seq 99999 >&2; echo no paper >&2; exit 3"`, `{"exit_code":3,"stdout":"half\n"}`, "99998 99999 no paper", true, false},
		{`sh, -c, "kill -9 $$"`, "", "was cut off (signal: killed)", true, true},
		{`yes`, "", "10 MiB that a step's response may hold", true, true},
		{`ls -l`, "", "make each argument an item of its own in args", false, false},
		{`no-such-program`, "", "write ./no-such-program", false, false},
		{`echo, "a\0b"`, "", "pass it in stdin", false, false},
	} {
		output, err := parseStep(t, "command: {args: ["+c.args+"]}").Run(t.Context(), commandCall(t))
		failure, started := errors.AsType[*steps.Failure](err)
		if err == nil || !strings.HasSuffix(err.Error(), c.ending) || len(err.Error()) > 700 || expression.Text(output) != c.output ||
			started != c.started || started && failure.Unknown != c.unknown {
			t.Errorf("%s: got %v, %#v", c.args, output, err)
		}
	}
}

// The program's child holds a pipe open for as long as it lives.
func TestNoChildOutlivesItsCommand(t *testing.T) {
	for ending, cancelled := range map[string]bool{"wait": true, "true": false} {
		call := commandCall(t)
		pipe := filepath.Join(call.Env.FilesDir, "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		step := parseStep(t, `command: {args: [sh, -c, "exec 3>pipe; sleep 30 >&3 2>&3 && echo survived >&3 & echo started >&3; `+ending+`"]}`)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		done := make(chan error)
		go func() {
			_, err := step.Run(ctx, call)
			done <- err
		}()
		held, err := os.Open(pipe)
		if err != nil {
			t.Fatal(err)
		}
		defer held.Close()
		if _, err := io.ReadFull(held, make([]byte, len("started\n"))); err == nil && cancelled {
			cancel()
		}
		if rest, _ := io.ReadAll(held); len(rest) > 0 {
			t.Errorf("the child %s", rest)
		}
		if err := <-done; cancelled && !failureOf(t, err).Unknown || !cancelled && err != nil {
			t.Errorf("%s: got %v", ending, err)
		}
	}
}
