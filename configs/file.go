package configs

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// file is a --config file: YAML with a line such as `mysql_dsn: …` for each setting.
type file map[string]string

// LoadFile reads a --config file for kong.
func LoadFile(r io.Reader) (kong.Resolver, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, fmt.Errorf("reading the --config file: %w", err)
	}
	var f file
	if err := yaml.Unmarshal(text, &f); err != nil {
		// Without the source lines, which may hold a password.
		return nil, fmt.Errorf("the --config file should have a line such as `listen: 127.0.0.1:8080` for each setting: %s", yaml.FormatError(err, false, false))
	}
	return f, nil
}

func keyOf(flag *kong.Flag) string { return strings.ReplaceAll(flag.Name, "-", "_") }

// Validate refuses a name that is no setting.
func (f file) Validate(app *kong.Application) error {
	known := map[string]bool{}
	for _, command := range app.Children {
		for _, flag := range command.Flags {
			if len(flag.Envs) > 0 {
				known[keyOf(flag)] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if !known[name] {
			return fmt.Errorf("the --config file has an unknown setting %q; the settings are %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return nil
}

// Resolve gives a flag's value. By itself kong would put the file above the environment.
func (f file) Resolve(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	value, found := f[keyOf(flag)]
	if !found || slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" }) {
		return nil, nil
	}
	return value, nil
}
