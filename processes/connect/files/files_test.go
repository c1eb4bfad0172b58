package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// folderWith makes a files folder in which each file holds its own name.
func folderWith(t *testing.T, names ...string) (*connect.Env, *Place) {
	env := connect.NewEnv()
	env.FilesDir = filepath.Join(t.TempDir(), "files")
	check(os.Mkdir(env.FilesDir, 0o700))
	for _, name := range names {
		check(Write(t.Context(), env, "", name, writing(name)))
	}
	place := must(Open(t.Context(), env, ""))
	t.Cleanup(place.Close)
	return env, place
}

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func fill(template, value string) (Pattern, error) {
	return Fill(must(expression.ParseTemplate(template)), &expression.Scope{Record: value})
}

func refuses(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error that says %q", err, part)
	}
}

func TestNothingLeadsOutOfTheFilesFolder(t *testing.T) {
	env, place := folderWith(t, "in/a.csv")
	outside := filepath.Dir(env.FilesDir)
	check(os.WriteFile(filepath.Join(outside, "other.csv"), []byte("other"), 0o600))
	check(os.Symlink("..", filepath.Join(env.FilesDir, "up")))
	check(os.Symlink("../new.db", filepath.Join(env.FilesDir, "dangling.db")))
	for _, name := range []string{"../other.csv", "in/../../other.csv", "up/other.csv", filepath.Join(outside, "other.csv"), env.FilesDir + "-2/other.csv"} {
		_, err := ReadLocal(env, name, 100)
		refuses(t, err, "outside")
		_, err = Local(env, name)
		refuses(t, err, "outside")
		refuses(t, Write(t.Context(), env, "", name, writing("mine")), "outside")
		refuses(t, place.Move("in/a.csv", name), "outside")
	}
	_, err := Local(env, "dangling.db")
	refuses(t, err, "outside")
	_, err = place.Find(must(fill("up/*.csv", "")))
	refuses(t, err, "outside")
	if left := must(os.ReadDir(outside)); len(left) != 2 || string(must(os.ReadFile(filepath.Join(outside, "other.csv")))) != "other" {
		t.Errorf("beside the folder there are now %v", left)
	}
}

func TestAnAbsolutePathInsideTheFolderIsTheSameFile(t *testing.T) {
	env, place := folderWith(t, "in/a.csv")
	check(os.Symlink("in", filepath.Join(env.FilesDir, "alias")))
	for _, name := range []string{filepath.Join(env.FilesDir, "in/a.csv"), "./in//a.csv", "alias/a.csv"} {
		if got := string(must(ReadLocal(env, name, 8))); got != "in/a.csv" {
			t.Errorf("%s holds %q", name, got)
		}
		if got := must(place.Address(name)); got != "files:/in/a.csv" {
			t.Errorf("the address of %s is %q", name, got)
		}
	}
	if got := must(Local(env, "new.db")); got != filepath.Join(must(filepath.EvalSymlinks(env.FilesDir)), "new.db") {
		t.Errorf("the real path is %q", got)
	}
	_, err := ReadLocal(env, "in/a.csv", 7)
	refuses(t, err, "over the limit of 7 B")
	_, err = ReadLocal(env, "in", 100)
	refuses(t, err, "is a folder")
}

func TestAWriteIsWholeOrNotAtAll(t *testing.T) {
	env, _ := folderWith(t, "out/2027/a.csv")
	name := filepath.Join(env.FilesDir, "out/2027/a.csv")
	check(os.Chmod(name, 0o600))
	broken := errors.New("broken")
	err := Write(t.Context(), env, "", name, func(w io.Writer) error {
		must(w.Write(make([]byte, 3*transferBytes)))
		return broken
	})
	if !errors.Is(err, broken) || string(must(os.ReadFile(name))) != "out/2027/a.csv" || len(must(os.ReadDir(filepath.Dir(name)))) != 1 {
		t.Errorf("a failed write gave %v and left %v", err, must(os.ReadDir(filepath.Dir(name))))
	}
	check(Write(t.Context(), env, "", name, writing("new")))
	if string(must(os.ReadFile(name))) != "new" || must(os.Stat(name)).Mode().Perm() != 0o600 {
		t.Errorf("the file holds %q with mode %v", must(os.ReadFile(name)), must(os.Stat(name)).Mode())
	}
	refuses(t, Write(t.Context(), env, "", "out", writing("")), "is a folder")
	refuses(t, Write(t.Context(), env, "", "new/", writing("")), "names a folder")
}

func TestAValueStaysOneName(t *testing.T) {
	for _, c := range []struct{ template, value, want, refusal string }{
		{template: "out/{{ record }}.csv", value: "a..b", want: "out/a..b.csv"},
		{template: "{{ record }}", value: "out/a.csv", want: "out/a.csv"},
		{template: "out/a{{ record }}.csv", want: "out/a.csv"},
		{template: "out/{{ record }}.csv", value: "../a", refusal: "cannot hold /"},
		{template: "out/{{ record }}.csv", value: `..\a`, refusal: "cannot hold /"},
		{template: "out/{{ record }}/a.csv", value: "..", refusal: "another folder"},
		{template: "out/.{{ record }}/a.csv", value: ".", refusal: "another folder"},
		{template: "{{ record }}/a.csv", refusal: "another folder"},
		{template: "out/{{ record }}", refusal: "another folder"},
		{template: "{{ record }}", refusal: "empty"},
		{template: "{{ record }}.csv", value: "a\nb", refusal: "line break"},
	} {
		got, err := fill(c.template, c.value)
		if c.refusal != "" {
			refuses(t, err, c.refusal)
		} else if err != nil || got.String() != c.want {
			t.Errorf("%s with %q gives %q, %v", c.template, c.value, got, err)
		}
	}
	for template, part := range map[string]string{"in/**/*.csv": "**", `in\*.csv`: "not \\", "in/a[.csv": "bracket"} {
		refuses(t, CheckGlob(must(expression.ParseTemplate(template))), part)
	}
}

func TestAVariableCountsAsWrittenInAPath(t *testing.T) {
	scope := &expression.Scope{Record: "up", Vars: map[string]any{"dir": "in/bank", "glob": "*.csv", "deep": "**", "up": "a/b"}}
	filled := func(template string) (Pattern, error) { return Fill(must(expression.ParseTemplate(template)), scope) }
	got := must(filled(`{{ vars.dir }}/{{ formatDate("2027-01-31", "YYYY/MM") }}/{{ vars.glob }}`))
	if got.String() != "in/bank/2027/01/*.csv" || !got.IsGlob() {
		t.Errorf("got %q, a glob: %v", got, got.IsGlob())
	}
	for template, refusal := range map[string]string{"in/{{ vars.deep }}/a.csv": "**", "in/{{ vars[record] }}.csv": "cannot hold /"} {
		_, err := filled(template)
		refuses(t, err, refusal)
	}
}

func TestAGlobMatchesOnlyFinishedFilesInNameOrder(t *testing.T) {
	_, place := folderWith(t, "in/b.csv", "in/A.CSV", "in/a.csv", "in/~$a.csv", "in/.a.csv", "in/c.csv.part", "in/c.TMP", "in/Thumbs.db",
		"in/folder.csv/d.csv", "odd/*.csv", "odd/x.csv", "odd/list [final].csv", "odd[1]/y.csv")
	for _, c := range []struct{ template, value, want string }{
		{"in/*.csv", "", "[in/A.CSV in/a.csv in/b.csv]"},
		{"in/*", "", "[in/A.CSV in/a.csv in/b.csv]"},
		{"in/*.tmp", "", "[in/c.TMP]"},
		{"in/[a-b].csv", "", "[in/a.csv in/b.csv]"},
		{"in/.a.csv", "", "[in/.a.csv]"},
		{"*/*/?.csv", "", "[in/folder.csv/d.csv]"},
		{"*/x.csv", "", "[odd/x.csv]"},
		{"odd/{{ record }}.csv", "*", "[odd/*.csv]"},
		{"odd/{{ record }}*", "*", "[odd/*.csv]"},
		{"{{ record }}", "odd/*.csv", "[odd/*.csv]"},
		{"{{ record }}/*.csv", "odd[1]", "[odd[1]/y.csv]"},
		{"odd/list [final].csv", "", "[odd/list [final].csv]"},
		{"in/*.json", "", "[]"},
		{"none/*.csv", "", "[]"},
	} {
		var names []string
		for _, info := range must(place.Find(must(fill(c.template, c.value)))) {
			names = append(names, info.Path)
		}
		if got := fmt.Sprint(names); got != c.want {
			t.Errorf("%s with %q matches %s, want %s", c.template, c.value, got, c.want)
		}
	}
	_, err := place.Find(must(fill("in/b.CSV", "")))
	refuses(t, err, `there is no file in/b.CSV in the files folder; did you mean "b.csv"?`)
}

func TestAFileThatChangesWhileItIsReadIsAnError(t *testing.T) {
	env, place := folderWith(t, "a.csv")
	err := place.Read(must(place.Stat("a.csv")), func(*io.SectionReader) error {
		check(os.WriteFile(filepath.Join(env.FilesDir, "a.csv"), []byte("a.csv and more"), 0o600))
		return errors.New("half a row")
	})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestAMoveNeverOverwrites(t *testing.T) {
	env, place := folderWith(t, "a.csv", "done/a.csv")
	if err := place.Move("a.csv", "done/a.csv"); !errors.Is(err, fs.ErrExist) || string(must(ReadLocal(env, "done/a.csv", 100))) != "done/a.csv" {
		t.Errorf("got %v", err)
	}
}
