//go:build unix && !linux

package steps

import "syscall"

func dieWithBaton(*syscall.SysProcAttr) {}
