// Package examples holds the sample processes and recipes that the demo runs
// against the sample back office.
package examples

import "embed"

// Files holds one NAME.yaml for each process.
//
//go:embed *.yaml
var Files embed.FS
