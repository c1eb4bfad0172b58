package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/baton/baton/processes/expression"
)

// ErrNoFolder is part of the error for a watched folder that is not there.
var ErrNoFolder = errors.New("there is no folder")

// Plain reads a path that has no values to fill in, and may be a glob.
func Plain(text string) (Pattern, error) {
	if strings.Contains(text, "{{") {
		return Pattern{}, errors.New("this path is plain text, and cannot hold {{ }}")
	}
	template, err := expression.ParseTemplate(text)
	if err == nil {
		err = CheckGlob(template)
	}
	text = path.Clean(text)
	return Pattern{text, text}, err
}

// Takes reports whether the pattern's last part matches a file's name.
func (p Pattern) Takes(name string) bool { return p.base().matches(name) }

// Within returns the glob of all that is in a folder, if a path names one, and otherwise the path.
// A name that is not there yet is taken for a folder's, unless it has an extension or a wildcard.
func (p *Place) Within(given string) (Pattern, error) {
	pattern, err := Plain(given)
	if err != nil {
		return pattern, err
	}
	info, err := p.stat(pattern.text)
	switch {
	case err == nil && info.IsDir(), strings.HasSuffix(given, "/"), err != nil && !pattern.IsGlob() && path.Ext(pattern.text) == "":
		return Plain(pattern.text + "/*")
	default:
		return pattern, nil // a look meets any error again
	}
}

// Listing is what one look at a watched path found.
type Listing struct {
	// Files are in name order.
	Files []Info
	// FolderChanged is the time of the deepest folder that the path names in full, in nanoseconds since 1970.
	FolderChanged int64
}

// Look is Find for a watch. It passes over lock files too, a named file need not be there yet, and its folder must be.
// A file that a listing shows as it is known costs no further call, which on a server is a round trip.
func (p *Place) Look(pattern Pattern, known func(Info) bool) (found Listing, err error) {
	if found.FolderChanged, err = p.folderTime(pattern); err != nil {
		return found, err
	}
	folders, err := p.folders(pattern.folder())
	if err != nil {
		return found, err
	}
	for _, folder := range folders {
		if found.Files, err = p.appendMatches(found.Files, folder, pattern.base(), known); err != nil {
			return found, err
		}
	}
	slices.SortFunc(found.Files, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return found, nil
}

func (p *Place) folderTime(pattern Pattern) (int64, error) {
	folder := pattern.folder()
	for folder.IsGlob() {
		folder = folder.folder()
	}
	switch info, err := p.stat(folder.text); {
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("%w %q %s%s", ErrNoFolder, folder, p, p.suggest(folder.text))
	case err != nil:
		return 0, p.explain("looking for", folder.text, err)
	case !info.IsDir():
		return 0, fmt.Errorf("%s %s is a file, not a folder", folder, p)
	default:
		return info.ModTime().UnixNano(), nil
	}
}

func (p *Place) appendMatches(found []Info, folder string, pattern Pattern, known func(Info) bool) ([]Info, error) {
	entries, err := p.list(folder)
	if err != nil {
		return nil, p.explain("listing", folder, err)
	}
	for _, entry := range entries {
		if !pattern.matches(entry.Name()) || isLock(entry.Name()) && !isLock(pattern.text) {
			continue
		}
		name := path.Join(folder, entry.Name())
		if entry.IsDir() && !pattern.IsGlob() {
			return nil, fmt.Errorf("%s %s is a folder, and the watch was made for a file of that name; add the watch again", name, p)
		}
		if !entry.IsDir() && !known(Info{name, entry.Size(), entry.ModTime().UnixNano()}) {
			// A link that leads nowhere, or out of the files folder, must not keep the other files from their runs.
			link := entry.Mode()&fs.ModeSymlink != 0
			if entry, err = p.stat(name); errors.Is(err, fs.ErrNotExist) || err != nil && link && !errors.Is(err, ErrUnreachable) {
				continue
			} else if err != nil {
				return nil, p.explain("reading", name, err)
			}
		}
		if entry.Mode().IsRegular() {
			found = append(found, Info{name, entry.Size(), entry.ModTime().UnixNano()})
		}
	}
	return found, nil
}

// isLock knows the files that programs keep beside one that they have open.
func isLock(name string) bool {
	return slices.Contains([]string{".lock", ".lck", ".laccdb", ".ldb"}, strings.ToLower(path.Ext(name)))
}
