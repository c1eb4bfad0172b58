package steps

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// isolate has the end of the program's context kill its children too.
func isolate(cmd *exec.Cmd) error {
	if extension := strings.ToLower(filepath.Ext(cmd.Path)); extension == ".bat" || extension == ".cmd" {
		return errors.New("a batch file cannot be run: cmd.exe would take its arguments for commands")
	}
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return nil
}

// killLeftovers has no group to kill: Windows forgets a program's children when it ends.
func killLeftovers(*os.Process) {}
