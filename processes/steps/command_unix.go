//go:build unix

package steps

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the program a process group of its own, which the end of its context kills.
func isolate(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithBaton(cmd.SysProcAttr)
	cmd.Cancel = func() error {
		killLeftovers(cmd.Process)
		return nil
	}
	return nil
}

func killLeftovers(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // fails only when none is left
}
