// Package fault gives errors one of six codes, so that pages, endpoints and
// commands answer the same trouble in the same way.
package fault

import (
	"errors"
	"fmt"
)

// Code says what kind of trouble an error is.
type Code string

// The codes. An error without one is Internal.
const (
	Invalid     Code = "invalid"
	NotFound    Code = "not found"
	Conflict    Code = "conflict"
	Forbidden   Code = "forbidden"
	Unavailable Code = "unavailable"
	Internal    Code = "internal"
)

type coded struct {
	error
	code Code
}

func (c coded) Unwrap() error { return c.error }

// Errorf is fmt.Errorf with a code. Unless the code is Internal, users read the message.
func Errorf(code Code, format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), code}
}

// CodeOf returns the outermost code in err's chain, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if c, ok := errors.AsType[coded](err); ok {
		return c.code
	}
	return Internal
}
