package services

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMariaDBKeepsDatabasesApartAndCommitsThroughAKill(t *testing.T) {
	t.Parallel()
	Require(t, MariaDBProgram)
	server, err := StartMariaDB()
	check(t, err)
	defer server.Close()
	query := func(dsn, statement string, into ...any) error {
		db, err := sql.Open("mysql", dsn)
		check(t, err)
		defer db.Close()
		if len(into) == 0 {
			_, err = db.Exec(statement)
			return err
		}
		return db.QueryRow(statement).Scan(into...)
	}
	first, err := server.NewDatabase()
	check(t, err)
	check(t, query(first, "CREATE TABLE kept AS SELECT 7 AS n"))

	server.Kill()
	if _, err := server.NewDatabase(); err == nil {
		t.Error("a killed server made a database")
	}
	check(t, server.Restart())

	var n int
	if err := query(first, "SELECT n FROM kept", &n); err != nil || n != 7 {
		t.Errorf("after the restart: %d, %v", n, err)
	}
	second, err := server.NewDatabase()
	check(t, err)
	check(t, query(second, "CREATE TABLE kept (n INT)"))
}

func TestRedisKeepsURLsApartAndKeysThroughAKillUntilFlushed(t *testing.T) {
	t.Parallel()
	Require(t, RedisProgram)
	server, err := StartRedis()
	check(t, err)
	defer server.Close()
	do := func(url string, args ...any) any {
		options, err := redis.ParseURL(url)
		check(t, err)
		client := redis.NewClient(options)
		defer client.Close()
		result, err := client.Do(t.Context(), args...).Result()
		check(t, err)
		return result
	}
	first, second := server.NewURL(), server.NewURL()
	do(first, "SET", "kept", "7")
	check(t, server.Restart())
	if a, b := do(first, "DBSIZE"), do(second, "DBSIZE"); a != int64(1) || b != int64(0) {
		t.Errorf("the databases hold %v and %v keys, want 1 and 0", a, b)
	}
	check(t, server.Flush())
	if n := do(first, "DBSIZE"); n != int64(0) {
		t.Errorf("%v keys after a flush", n)
	}
	if peak, err := server.PeakRSS(); runtime.GOOS == "linux" && (err != nil || peak < 1<<20 || peak > 1<<30) {
		t.Errorf("peak memory: %d bytes, %v", peak, err)
	}
	check(t, server.Close())
	if _, err := os.Stat(server.Dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the folder outlived Close: %v", err)
	}
}

func TestAProgramThatExitsEarlyIsReportedWithWhatItPrinted(t *testing.T) {
	_, err := Start(Command{
		Program: "go",
		Args:    []string{"no-such-command"},
		LogFile: filepath.Join(t.TempDir(), "log"),
		Ready:   func(context.Context) error { return errors.New("never") },
	})
	if err == nil || !strings.Contains(err.Error(), "unknown command") {
		t.Errorf("got %v", err)
	}
}

// ending records how Require ended a test.
type ending struct {
	testing.TB
	how string
}

func (e *ending) Skip(args ...any) { e.end("skip: " + fmt.Sprint(args...)) }

func (e *ending) Fatalf(format string, args ...any) { e.end("fail: " + fmt.Sprintf(format, args...)) }

func (e *ending) end(how string) {
	e.how = how
	runtime.Goexit()
}

func TestAMissingProgramSkipsATestButFailsItInCI(t *testing.T) {
	for ci, want := range map[string]string{"": "skip: no-such-program is", "true": "fail: no-such-program is"} {
		t.Setenv("CI", ci)
		e, done := &ending{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			require(e, func(string) {}, []string{"go", "no-such-program"})
		}()
		<-done
		if !strings.HasPrefix(e.how, want) {
			t.Errorf("CI=%s: got %q, want %q", ci, e.how, want)
		}
	}
}
