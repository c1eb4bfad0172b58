// Package examples holds the sample processes that the demo runs against the
// sample back office.
package examples

import "embed"

// Office is the back office's address as the files have it. Replace it to run
// them against one that listens elsewhere.
const Office = "http://127.0.0.1:8089"

// Files holds one NAME.yaml for each sample process.
//
//go:embed *.yaml
var Files embed.FS
