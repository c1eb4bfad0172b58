package files

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/baton/baton/processes/expression"
)

// Pattern is a path that has been filled in, and may be a glob.
type Pattern struct {
	// text is the path; glob is the same with the wildcards in its values escaped.
	text, glob string
}

var wildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// Path fills in a path's template. Data cannot add a folder to it, unless it is the whole path.
// A value that reads no data, such as a variable, counts as written.
func Path(template expression.Template, scope *expression.Scope) (string, error) {
	pattern, _, err := fillParts(template, scope)
	return pattern.text, err
}

// Fill is Path for a glob. A wildcard in data is plain text.
func Fill(template expression.Template, scope *expression.Scope) (Pattern, error) {
	pattern, written, err := fillParts(template, scope)
	if err != nil {
		return pattern, err
	}
	return pattern, checkWildcards(written)
}

// fillParts also returns what counts as written, with an x for each piece of data.
func fillParts(template expression.Template, scope *expression.Scope) (p Pattern, written string, _ error) {
	parts := template.Parts()
	starts := make([]int, len(parts))
	for i, part := range parts {
		text, err := part.Render(scope)
		if err != nil {
			return p, "", err
		}
		starts[i], p.text = len(p.text), p.text+text
		switch {
		case !part.Expr.ReadsData():
			p.glob, written = p.glob+text, written+text
		case len(parts) > 1 && strings.ContainsAny(text, `/\`):
			return p, "", fmt.Errorf("{{ %s }} gives %q, and data cannot hold / or \\ unless it is the whole path", part.Expr, expression.Excerpt(text, 100))
		default:
			p.glob, written = p.glob+wildcards.Replace(text), written+"x"
		}
	}
	for i, part := range parts {
		if name := nameAt(p.text, starts[i]); len(parts) > 1 && part.Expr.ReadsData() && (name == "" || name == "." || name == "..") {
			return p, "", fmt.Errorf("{{ %s }} gives %q, which would lead the path to another folder", part.Expr, name)
		}
	}
	return p, written, checkText(p.text)
}

// nameAt is the name of the file or folder that a position falls in.
func nameAt(text string, at int) string {
	name, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '/')+1:], "/")
	return name
}

func checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the path is empty")
	case strings.Contains(text, `\`):
		return errors.New(`a path has / between its folders, not \`)
	case strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("the path %q holds a line break or another control character", expression.Excerpt(text, 100))
	}
	return nil
}

// CheckGlob finds what is wrong with a glob's template, whatever its values.
func CheckGlob(template expression.Template) error {
	written := ""
	for _, part := range template.Parts() {
		if written += part.Text; !part.Expr.IsZero() {
			written += "x"
		}
	}
	if err := checkText(written); err != nil {
		return err
	}
	return checkWildcards(written)
}

func checkWildcards(written string) error {
	if strings.Contains(written, "**") {
		return errors.New("a path cannot hold **; write */ for each level of folders")
	}
	if _, err := path.Match(written, ""); err != nil {
		return errors.New("a [ in a path starts a choice of characters, such as [0-9]; write [[] for the bracket itself")
	}
	return nil
}

// String is the path as it was filled in.
func (p Pattern) String() string { return p.text }

// IsGlob reports whether the path has a wildcard.
func (p Pattern) IsGlob() bool { return p.glob != wildcards.Replace(p.text) }
