//go:build !linux

package services

import (
	"errors"
	"syscall"
)

func dieWithParent() *syscall.SysProcAttr { return nil }

func peakRSS(int) (int64, error) { return 0, errors.ErrUnsupported }
