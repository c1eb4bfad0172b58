package models

import (
	"database/sql/driver"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxCauses bounds what each commit of a run writes. Failures beyond them belong to no cause.
	maxCauses   = 20
	maxExamples = 3
	// Further on, an error mostly quotes its record.
	causeLength = 300
)

// Cause is a group of a run's failed records whose errors differ only in particulars.
type Cause struct {
	ID string `json:"id"`
	// Error is that of the first record.
	Error    string `json:"error"`
	Count    int    `json:"count"`
	Resumed  int    `json:"resumed,omitempty"`
	Examples []int  `json:"examples"`
}

// Left is how many of the records have not been resumed.
func (c Cause) Left() int { return c.Count - c.Resumed }

// particulars are addresses, quoted values and anything with a digit in it. The status of an answer is no particular.
var particulars = regexp.MustCompile(`^(\w+: )?step [\w-]+:|answered \d{3}|[^\s@"]+@[^\s@"]+|"[^"]*"|'[^']*'|[\pL\d_.,%+-]*\d[\pL\d_.,%+-]*`)

// CauseOf returns the id of the cause of a record's error.
func CauseOf(record Record) string {
	text := record.Note
	if len(record.Key) > 2 {
		text = strings.ReplaceAll(text, record.Key, "0")
	}
	text = particulars.ReplaceAllStringFunc(text[:min(len(text), 2*causeLength)], func(match string) string {
		if strings.HasPrefix(match, "answered ") || strings.HasSuffix(match, ":") {
			return match
		}
		return "0"
	})
	hash := fnv.New64a()
	hash.Write([]byte(text[:min(len(text), causeLength)]))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Causes are a run's causes, in the order that they arose.
type Causes []Cause

// Find returns the cause with an id, or nil.
func (c Causes) Find(id string) *Cause {
	if i := slices.IndexFunc(c, func(cause Cause) bool { return cause.ID == id }); i >= 0 {
		return &c[i]
	}
	return nil
}

func (c *Causes) count(failed Record) {
	id := CauseOf(failed)
	if c.Find(id) == nil && len(*c) < maxCauses {
		*c = append(*c, Cause{ID: id, Error: strings.ToValidUTF8(failed.Note[:min(len(failed.Note), 2*causeLength)], "")})
	}
	if cause := c.Find(id); cause != nil {
		if cause.Count++; len(cause.Examples) < maxExamples {
			cause.Examples = append(slices.Clip(cause.Examples), failed.Index)
		}
	}
}

// Value implements driver.Valuer.
func (c Causes) Value() (driver.Value, error) { return jsonValue([]Cause(c), len(c) == 0) }

// Scan implements sql.Scanner.
func (c *Causes) Scan(stored any) error { return scanJSON(c, stored) }

// GormDataType tells GORM that the list is one column.
func (Causes) GormDataType() string { return "bytes" }
