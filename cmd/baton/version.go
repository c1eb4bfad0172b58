package main

import (
	"fmt"
	"runtime/debug"
)

// version is set by release builds, through -ldflags.
var version string

type versionCommand struct{}

func (versionCommand) Run(c console) error {
	_, err := fmt.Fprintln(c.out, "baton", currentVersion())
	return err
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
