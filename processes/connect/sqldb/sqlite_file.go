package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/files"
)

var (
	sqlitePrefix = regexp.MustCompile(`(?i)^((jdbc:)?sqlite3?(\+\w+)?:(///?)?|file:(//)?|data source\s*=\s*)`)
	foreignKeys  = regexp.MustCompile(`(?i)(foreign_keys|_fk)[=(](1|on|true|yes)`)

	// processPragmas name a folder, or set a limit for the whole of Baton.
	processPragmas = []string{"temp_store_directory", "data_store_directory", "hard_heap_limit", "soft_heap_limit"}
)

// sqliteFile is a database in the files folder.
type sqliteFile struct {
	path    string
	options url.Values
	driver  *sqlite.Driver
}

// unusable is a file that is missing or out of bounds.
type unusable struct{ error }

func parseSQLite(dsn string) (database, error) {
	prefix := sqlitePrefix.FindString(dsn)
	path, query, _ := strings.Cut(dsn[len(prefix):], "?")
	switch {
	case strings.Contains(prefix, "="):
		path, _, _ = strings.Cut(path, ";")
	case prefix != "":
		path = unescape(path)
	}
	if path == "" || strings.Contains(path, "://") || strings.Contains(path, "@tcp(") || strings.Contains(path, ":memory:") {
		return nil, errors.New("dsn must be the path of a file in the files folder, such as shop.db")
	}
	// Without _dqs=0, a misspelt "column" is read as text. Mode rw makes no file. A wait for a lock ends with the statement's context, long before this timeout.
	options := url.Values{"mode": {"rw"}, "_defensive": {"1"}, "_dqs": {"0"}, "_pragma": {"busy_timeout(86400000)"}}
	if slices.Contains(strings.Split(query, "&"), "mode=ro") {
		options.Set("mode", "ro")
	}
	if foreignKeys.MatchString(unescape(query)) {
		options.Add("_pragma", "foreign_keys(1)")
	}
	file := &sqliteFile{path: path, options: options, driver: &sqlite.Driver{}}
	return file, errors.Join(
		file.driver.RegisterCollationUtf8(timeCollation, compareTimes),
		file.driver.RegisterDeterministicScalarFunction("from_base64", 1, fromBase64))
}

func (f *sqliteFile) describe() (address string, secrets []string) { return f.path, nil }

func (f *sqliteFile) open(ctx context.Context, env *connect.Env) (session, error) {
	path, err := files.Local(env, f.path)
	if err != nil {
		return nil, unusable{err}
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		err = errors.New("there is no such file in the files folder")
	}
	if err != nil {
		return nil, unusable{err}
	}
	conn, err := wrap(f.driver.Open("file:" + url.PathEscape(path) + "?" + f.options.Encode()))
	if err != nil {
		return nil, err
	}
	if err = confine(conn.contextConn); err == nil {
		// SQLite reads nothing until asked, so this finds a file that is no database.
		err = conn.exec(ctx, "SELECT count(*) FROM sqlite_schema")
	}
	if err != nil {
		_ = conn.Close() // The first error says more.
		return nil, err
	}
	return &sqliteSession{driverConn: conn, path: path, file: info}, nil
}

// confine keeps a connection to its own file. A plain VACUUM attaches a temporary one, which has no name.
func confine(conn driver.Conn) error {
	guarded, ok := conn.(sqlite.AuthorizerRegisterer)
	if !ok {
		return fmt.Errorf("a %T cannot be kept to its file", conn)
	}
	return guarded.RegisterAuthorizer(func(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
		if action == sqlite.AuthAttach && name != "" || action == sqlite.AuthPragma && slices.Contains(processPragmas, strings.ToLower(name)) {
			return sqlite.AuthorizerDeny
		}
		return sqlite.AuthorizerOK
	})
}

func (*sqliteFile) judge(err error) verdict {
	answer, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case errors.As(err, new(unusable)):
		return refused
	case ok && slices.Contains([]int{sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_FULL}, answer.Code()&0xff):
		return busy
	case ok && answer.Code()&0xff != sqlite3.SQLITE_IOERR:
		return refused
	case errors.As(err, new(rolledBack)):
		return busy
	default:
		return unanswered
	}
}
