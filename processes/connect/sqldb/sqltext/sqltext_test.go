package sqltext

import (
	"strings"
	"testing"
)

var dialects = []Dialect{MySQL, Postgres, SQLite}

func TestEachDialectHasItsOwnStringsAndComments(t *testing.T) {
	for query, want := range map[string][3]string{
		`SELECT ':a', ":b", :c, :c -- :d`:         {"c", "c", "c"},
		`SELECT 'x\', :a -- ', :b`:                {"b", "a", "a"},
		`SELECT E'x\', :a -- ', :b`:               {"b", "b", "a"},
		`SELECT type'x\', :a -- ', :b`:            {"b", "a", "a"},
		"SELECT `:a`, [:b]":                       {"b", "a b", ""},
		"SELECT 1 # :a\n, :b":                     {"b", "a b", "refused"},
		`SELECT 5--:a`:                            {"a", "", ""},
		`SELECT /* /* :a */ :b */ :c`:             {"b c", "c", "b c"},
		`SELECT /*!50000 :a */ 1`:                 {"a", "", ""},
		`SELECT $$:a$$, $x$ $$ :b $x$, a$b$, :c`:  {"b c", "c", "refused"},
		`SELECT :a::int, x::text, y[1:n], :größe`: {"a größe", "a größe", "a größe"},
		`SELECT @n:=:a`:                           {"a", "a", "refused"},
		`SELECT a ? 'k'`:                          {"refused", "", "refused"},
		`SELECT $1`:                               {"", "refused", "refused"},
		`DO $$ BEGIN DELETE FROM t; END $$;;`:     {"refused", "", "refused"},
	} {
		for i, dialect := range dialects {
			got := "refused"
			if s, err := Parse(dialect, query); err == nil {
				got = strings.Join(s.Parameters(), " ")
			}
			if got != want[i] {
				t.Errorf("%s in %s: got %q, want %q", query, dialect, got, want[i])
			}
		}
	}
}

func TestOnlyAPlainSelectChangesNothing(t *testing.T) {
	for query, want := range map[string]string{
		"/* DELETE */ select 'INSERT INTO', \"update\", t.delete, replace(a, b, c) AS update FROM t": "SELECT reads",
		"(SELECT 1) UNION (SELECT 2)":                                "SELECT reads",
		"WITH RECURSIVE merge AS (SELECT 1) SELECT * FROM merge":     "SELECT reads",
		"SELECT * FROM t FOR NO KEY UPDATE":                          "SELECT reads",
		"SHOW TABLES":                                                "SHOW reads",
		"WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a":         "INSERT changes",
		"WITH a AS (SELECT 1) UPDATE t SET n = 1":                    "UPDATE changes",
		"WITH a AS (DELETE FROM t RETURNING *) SELECT * FROM a":      "SELECT changes",
		"WITH a AS (UPDATE t SET n = 1 RETURNING *) SELECT * FROM a": "SELECT changes",
		"WITH a AS (INSERT INTO t VALUES (1)) SELECT 1":              "SELECT changes",
		"SELECT * INTO copy FROM t":                                  "SELECT changes",
		"SELECT nextval('invoices')":                                 "SELECT changes",
		"SELECT NEXT VALUE FOR invoices":                             "SELECT changes",
		"EXPLAIN ANALYZE DELETE FROM t":                              "EXPLAIN changes",
		"CALL report()":                                              "CALL changes",
		"PRAGMA user_version = 2":                                    "PRAGMA changes",
	} {
		for _, dialect := range dialects {
			s, err := Parse(dialect, query)
			if err != nil {
				t.Fatal(err)
			}
			if got := s.Verb + map[bool]string{true: " changes", false: " reads"}[s.Changes]; got != want {
				t.Errorf("%s in %s: got %s", query, dialect, got)
			}
		}
	}
}

// What is bound must read as the same tokens, with a value in the place of each parameter.
func FuzzBind(f *testing.F) {
	for _, seed := range []string{
		`SELECT ':a', "\":b", E'\'', :c::int, $x$:d$x$ /* /* :e */ */ # :f`, "INSERT INTO t (a, `b`, [c]) VALUES (:a, f(:b)), (1, 2) RETURNING a;",
		"WITH x AS (SELECT 1) UPDATE t SET a = :a WHERE b NOT IN (:b) AND c BETWEEN :c AND :d /*!50000 OR :e */ -- :f",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		for _, dialect := range dialects {
			s, err := Parse(dialect, query)
			if err != nil {
				continue
			}
			placed := map[int]bool{}
			bound, err := s.Bind(nil, func(token int, _ any) (string, error) {
				placed[token] = true
				s.Neighbours(token)
				s.Inserted(token)
				s.IsOrdered(token)
				return ":bound", nil
			})
			again, rereading := Tokenise(dialect, bound)
			if err != nil || rereading != nil || len(again) != len(s.Tokens) {
				t.Fatalf("%s: %q became %q: %v, %v", dialect, query, bound, err, rereading)
			}
			for i, token := range s.Tokens {
				if placed[i] != (token.Kind == Parameter) || !placed[i] && again[i].Text != token.Text {
					t.Fatalf("%s: %q became %q", dialect, query, bound)
				}
			}
			for _, list := range [][]any{{}, {"a", "b"}} {
				values := map[string]any{}
				for _, name := range s.Parameters() {
					values[name] = list
				}
				_, _ = s.Bind(values, func(int, any) (string, error) { return "?", nil })
			}
		}
	})
}
