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

// Find returns the files that a path matches, in name order. Without a wildcard it must match one.
func (p *Place) Find(pattern Pattern) ([]Info, error) {
	if !pattern.IsGlob() {
		info, err := p.Stat(pattern.text)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("there is no file %s %s%s", pattern, p, p.suggest(pattern.text))
		}
		return []Info{info}, err
	}
	folders, err := p.folders(pattern.folder())
	if err != nil {
		return nil, err
	}
	var found []Info
	for _, folder := range folders {
		err := p.eachMatch(folder, pattern.base(), func(name string, info fs.FileInfo) {
			if info.Mode().IsRegular() {
				found = append(found, Info{name, info.Size(), info.ModTime().UnixNano()})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(found, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return found, nil
}

// LooksIn reports whether Find would look for the pattern's files in a folder, which must exist.
func (p *Place) LooksIn(pattern Pattern, folder string) (bool, error) {
	wanted, err := p.address(folder)
	if err != nil {
		return false, p.explain("looking for", folder, err)
	}
	folders, err := p.folders(pattern.folder())
	return slices.ContainsFunc(folders, func(name string) bool {
		address, err := p.address(name)
		return err == nil && address == wanted
	}), err
}

func (p Pattern) folder() Pattern { return Pattern{path.Dir(p.text), path.Dir(p.glob)} }

func (p Pattern) base() Pattern { return Pattern{path.Base(p.text), path.Base(p.glob)} }

func (p *Place) folders(pattern Pattern) (found []string, err error) {
	if !pattern.IsGlob() {
		return []string{pattern.text}, nil
	}
	parents, err := p.folders(pattern.folder())
	for _, parent := range parents {
		err = errors.Join(err, p.eachMatch(parent, pattern.base(), func(name string, info fs.FileInfo) {
			if info.IsDir() {
				found = append(found, name)
			}
		}))
	}
	return found, err
}

// eachMatch visits what matches a name in one folder. A folder that is missing holds nothing.
func (p *Place) eachMatch(folder string, pattern Pattern, visit func(name string, info fs.FileInfo)) error {
	entries, err := p.list(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p.explain("listing", folder, err)
	}
	for _, info := range entries {
		if !pattern.matches(info.Name()) {
			continue
		}
		// A listing does not follow links, and on some servers its times are coarser.
		name := path.Join(folder, info.Name())
		if info, err := p.stat(name); err == nil {
			visit(name, info)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return p.explain("reading", name, err)
		}
	}
	return nil
}

// matches takes an extension in any letter case, and a name such as "list [final].csv" as it is written.
func (p Pattern) matches(name string) bool {
	if name == p.text {
		return true
	}
	if isHidden(name) || isUnfinished(name) && !isUnfinished(p.text) {
		return false
	}
	exact, _ := path.Match(p.glob, name) // CheckGlob has seen to the syntax
	folded, _ := path.Match(lowerExtension(p.glob), lowerExtension(name))
	return exact || folded
}

func lowerExtension(name string) string {
	extension := path.Ext(name)
	return strings.TrimSuffix(name, extension) + strings.ToLower(extension)
}

// isHidden knows dotfiles, Excel's lock files and what Windows leaves in folders.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

// isUnfinished knows the names that programs give a file until it is whole, and editors' backups.
func isUnfinished(name string) bool {
	return strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".tmp", ".part", ".partial", ".filepart", ".crdownload"}, strings.ToLower(path.Ext(name)))
}

func (p *Place) suggest(missing string) string {
	entries, _ := p.list(path.Dir(missing)) // without a listing there is no hint
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return expression.Suggest(path.Base(missing), names)
}
