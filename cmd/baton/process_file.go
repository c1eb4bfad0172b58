package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/baton/baton/processes/definition"
)

// processFile is a process file that has been read and found good.
type processFile struct {
	source []byte
	*definition.Process
}

// readProcessFile prints each problem as editors expect it, FILE:LINE:COLUMN: text.
func readProcessFile(c console, path string) (file processFile, err error) {
	if file.source, err = readUpTo(path, definition.MaxSize+1); err == nil {
		file.Process, err = definition.Parse(file.source)
	}
	if err == nil {
		return file, nil
	}
	problems, located := errors.AsType[definition.Problems](err)
	for _, problem := range problems {
		fmt.Fprintf(c.errs, "%s:%d:%d: %s\n", path, problem.Line, problem.Column, problem.Message)
	}
	if !located {
		fmt.Fprintf(c.errs, "%s: %v\n", path, err)
	}
	return file, exitStatus(exitBadInput)
}

func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
