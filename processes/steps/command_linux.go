package steps

import "syscall"

// dieWithBaton keeps a program from running on with no deadline after a crash.
func dieWithBaton(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
