package definition

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/baton/baton/models/fault"
)

// MaxSize is the largest process file, in bytes.
const MaxSize = 1 << 20

const maxProblems = 100

// Problem is one thing wrong with a file. Lines and columns count from 1.
type Problem struct {
	Line, Column int
	Message      string
}

func (p Problem) String() string {
	return fmt.Sprintf("line %d, column %d: %s", p.Line, p.Column, p.Message)
}

// Problems is all that is wrong with a file, in the order of the file.
type Problems []Problem

// Error gives one line for each problem.
func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// ProblemsOf lists what an error says is wrong with a file. One that has no place is on line 0.
func ProblemsOf(err error) Problems {
	if problems, ok := errors.AsType[Problems](err); ok || err == nil {
		return problems
	}
	return Problems{{Message: err.Error()}}
}

// Parse reads a process file in YAML or JSON. Its error has the code
// fault.Invalid and wraps Problems.
func Parse(source []byte) (*Process, error) {
	d := decoder{seen: map[string]*node{}}
	process := new(Process)
	if root := readYAML(source, &d.report); root != nil {
		d.value(root, reflect.ValueOf(process).Elem(), field{name: "the file"})
	}
	if len(d.problems) > 0 {
		slices.SortStableFunc(d.problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
		return nil, fault.Errorf(fault.Invalid, "%w", d.problems)
	}
	return process, nil
}

type place struct{ line, column int }

// report collects problems, each once however many aliases lead to it.
type report struct {
	problems Problems
	count    int
}

func (r *report) add(at place, format string, args ...any) {
	if r.count++; len(r.problems) == maxProblems {
		return
	}
	problem := Problem{max(at.line, 1), max(at.column, 1), fmt.Sprintf(format, args...)}
	if !slices.Contains(r.problems, problem) {
		r.problems = append(r.problems, problem)
	}
}
