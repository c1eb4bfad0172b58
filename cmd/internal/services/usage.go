package services

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

// Usage is what a running program takes of the machine.
type Usage struct {
	// CPU is the processor time used so far, in steps of 10 ms.
	CPU time.Duration
	// Resident is in bytes.
	Resident int64
	Threads  int
}

// The fields of /proc/PID/stat, as proc(5) numbers them.
const (
	statAfterName = 3
	statUser      = 14
	statSystem    = 15
	statThreads   = 20
	statResident  = 24
)

// Usage needs Linux.
func (p *Process) Usage() (Usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.current().process.Pid))
	if err != nil {
		return Usage{}, fmt.Errorf("reading the usage of %s: %w", p.name(), err)
	}
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(string(fields[number-statAfterName]), 10, 64) // the kernel wrote a number
		return value
	}
	return Usage{
		CPU:      time.Duration(field(statUser)+field(statSystem)) * 10 * time.Millisecond,
		Resident: field(statResident) * int64(os.Getpagesize()),
		Threads:  int(field(statThreads)),
	}, nil
}

var dumpedGoroutine = regexp.MustCompile(`(?m)^goroutine [1-9]`)

// CountGoroutines ends a Go program with SIGQUIT, which makes it print them all, and starts it again.
func (p *Process) CountGoroutines() (int, error) {
	before := len(p.Log())
	if err := p.Signal(syscall.SIGQUIT); err != nil {
		return 0, err
	}
	exit := p.Wait()
	count := len(dumpedGoroutine.FindAllStringIndex(p.Log()[before:], -1))
	if count == 0 {
		return 0, fmt.Errorf("%s printed no goroutines: %w", p.name(), exit)
	}
	return count, p.Restart()
}
