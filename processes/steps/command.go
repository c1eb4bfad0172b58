package steps

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

const (
	// lingering is how long what a program left running may hold its output open.
	lingering = time.Second
	// keptStderr is far more than shownStderr, so that a secret at the edge of what is shown is whole when it is masked.
	keptStderr, shownStderr = 16 << 10, 600
)

// inherited is all that a program sees of Baton's environment. Those from SYSTEMROOT on are for Windows.
var inherited = strings.Fields("PATH HOME USER LANG LC_ALL LC_CTYPE TZ TMPDIR SYSTEMROOT PATHEXT TEMP TMP USERPROFILE")

// Command runs a program, with no shell.
type Command struct {
	Args  []expression.Template `field:"args,required" items:"1000" doc:"The program, then each of its arguments"`
	Stdin expression.Tree       `field:"stdin" doc:"What the program reads; a list or object goes as JSON"`
}

// Validate keeps data from choosing the program.
func (c *Command) Validate() error {
	if c.Args[0].IsZero() {
		return errors.New("the first of args must name a program")
	}
	for _, part := range c.Args[0].Parts() {
		if part.Expr.ReadsData() {
			return errors.New("the first of args names the program, and can read only vars; each argument is an item of its own")
		}
	}
	return nil
}

// Effect is Changes.
func (*Command) Effect() Effect { return Changes }

// Unkeyed says that a program cannot tell a repeat from a new call.
func (*Command) Unkeyed() {}

// Ready refuses the step unless commands are allowed.
func (*Command) Ready(env *connect.Env) error {
	if !env.AllowCommands {
		return errors.New("commands are switched off; to allow them, start Baton with BATON_ALLOW_COMMANDS=true")
	}
	return nil
}

// Run gives {stdout, exit_code}, also when the exit code is a failure.
func (c *Command) Run(ctx context.Context, call *Call) (any, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cmd, err := c.build(ctx, call)
	if err != nil {
		return nil, err
	}
	stdout, stderr := &boundedOutput{overflow: cancel}, new(tail)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	name := cmd.Args[0]

	// Linux kills the program when the thread that started it ends, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return nil, unstarted(name, err)
	}
	_ = cmd.Wait() // ProcessState says the same, and more.
	killLeftovers(cmd.Process)

	state := cmd.ProcessState
	switch ending := stderr.ending(call.Env.Mask()); {
	case errors.Is(context.Cause(ctx), errTooLarge):
		return nil, &Failure{Err: fmt.Errorf("%s printed %w", name, errTooLarge), Unknown: true}
	case ctx.Err() != nil && (state == nil || !state.Success()):
		return nil, &Failure{Err: fmt.Errorf("%s timed out and was killed%s", name, ending), Retryable: true, Unknown: true}
	case state == nil || !state.Exited():
		return nil, &Failure{Err: fmt.Errorf("%s was cut off (%s)%s", name, state, ending), Retryable: true, Unknown: true}
	case !state.Success():
		return stdout.with(state), &Failure{Err: fmt.Errorf("%s exited with code %d%s", name, state.ExitCode(), ending), Retryable: true}
	default:
		return stdout.with(state), nil
	}
}

// Preview gives {args, stdin}.
func (c *Command) Preview(ctx context.Context, call *Call) (any, error) {
	cmd, err := c.build(ctx, call)
	if err != nil {
		return nil, err
	}
	program := cmd.Args[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(cmd.Dir, program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return nil, unstarted(cmd.Args[0], err)
	}
	leaveUnwritten(call.Scope, anyFile)
	sent := map[string]any{"args": listOf(cmd.Args)}
	if cmd.Stdin == nil {
		return sent, nil
	}
	stdin, err := io.ReadAll(cmd.Stdin)
	sent["stdin"] = string(stdin)
	return sent, err
}

func (c *Command) build(ctx context.Context, call *Call) (_ *exec.Cmd, err error) {
	if err := c.Ready(call.Env); err != nil {
		return nil, err
	}
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if args[i], err = arg.Render(call.Scope); err != nil {
			return nil, err
		}
		if strings.Contains(args[i], "\x00") {
			return nil, fmt.Errorf("item %d of args holds a NUL character, which no argument can; pass it in stdin", i+1)
		}
	}
	stdin, err := c.Stdin.Eval(call.Scope)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = call.Env.FilesDir, []string{}, lingering
	if stdin != nil {
		cmd.Stdin = strings.NewReader(expression.Text(stdin))
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd, isolate(cmd)
}

func unstarted(name string, err error) error {
	switch missing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist); {
	case missing && strings.Contains(name, " "):
		return fmt.Errorf("there is no program %q; there is no shell, so make each argument an item of its own in args", name)
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("there is no program %q on the PATH; for one in the files folder, write ./%s", name, name)
	default:
		return fmt.Errorf("starting %s: %w", name, err)
	}
}

// boundedOutput collects what a program prints, and ends it when that is too much.
type boundedOutput struct {
	text     []byte
	overflow context.CancelCauseFunc
}

func (b *boundedOutput) Write(p []byte) (int, error) {
	if len(b.text)+len(p) > maxResponse {
		b.overflow(errTooLarge)
		return 0, errTooLarge
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *boundedOutput) with(state *os.ProcessState) map[string]any {
	return map[string]any{"stdout": string(bytes.ToValidUTF8(b.text, []byte("\ufffd"))), "exit_code": decimal.NewFromInt(int64(state.ExitCode()))}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-keptStderr))
	return len(p), nil
}

// ending is the last of it as one line, to follow a message.
func (t *tail) ending(mask *connect.Mask) string {
	line := []rune(expression.Excerpt(mask.Text(string(*t)), keptStderr))
	switch {
	case len(line) == 0:
		return ""
	case len(line) > shownStderr:
		return ": …" + string(line[len(line)-shownStderr:])
	default:
		return ": " + string(line)
	}
}
