package views

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/dustin/go-humanize"
)

const shownBytes = 16 << 10

// value is a record's input or a step's output, laid out to be read.
type value struct {
	Text string
	// Cut is the size of the whole, when Text is only its start.
	Cut string
}

func valueOf(raw []byte) value {
	text := raw
	var indented bytes.Buffer
	// Indenting multiplies the size of deep nesting, so a large value stays as it is stored.
	if len(raw) <= shownBytes && json.Indent(&indented, raw, "", "  ") == nil && indented.Len() <= 4*shownBytes {
		text = indented.Bytes()
	}
	if len(raw) <= shownBytes {
		return value{Text: string(text)}
	}
	return value{Text: strings.ToValidUTF8(string(raw[:shownBytes]), "") + "…", Cut: humanize.IBytes(uint64(len(raw)))}
}
