package sqltext

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// tablesOf marks each use: none reads, + fills, ~ updates, - removes, ! defines.
func tablesOf(s *Statement) string {
	var names []string
	for _, t := range s.Tables() {
		names = append(names, []string{"", "+", "~", "-", "!"}[t.Use]+strings.TrimPrefix(t.Schema+"."+t.Name, "."))
	}
	return strings.Join(names, " ")
}

var tableCases = map[Dialect]map[string]string{
	Postgres: {
		"SELECT 1": "",
		"select * from A x, S.B as y join c on f(x.a, y.b) left join d using (id), e where 1 order by p, q": "a s.b c d e",
		`SELECT * FROM "Totals", db.S."a b"`: "Totals s.a b",
		"SELECT EXTRACT(YEAR FROM due), substring(a FROM 2), trim(BOTH FROM b), a IS NOT DISTINCT FROM b FROM t":                  "t",
		"SELECT extract(day from (SELECT max(d) FROM u)), t.from, 'FROM x' /* FROM y */ FROM t":                                   "u t",
		"SELECT * FROM (SELECT a, b FROM t) s, (u JOIN v ON true), generate_series(1, 2) g, LATERAL (SELECT 1 FROM w) l":          "t u v w",
		"SELECT * FROM (VALUES (1), (2)) v (n), unnest(a) WITH ORDINALITY AS u (x, n), t":                                         "t",
		"SELECT a, b FROM t UNION SELECT c, d FROM ONLY u FOR UPDATE OF u":                                                        "t u",
		"SELECT * FROM t JOIN u ON t.a = ANY (ARRAY[b, c]) AND d IN (e, f)":                                                       "t u",
		"WITH a AS (SELECT * FROM t), b (x, y) AS MATERIALIZED (SELECT * FROM a) SELECT x, y FROM b, s.a":                         "t s.a",
		"WITH t AS (SELECT * FROM t WHERE open) SELECT * FROM t":                                                                  "t",
		"WITH RECURSIVE r AS (SELECT 1 UNION SELECT * FROM r, t) SELECT * FROM r":                                                 "t",
		"SELECT * FROM (WITH a AS (SELECT 1) SELECT * FROM a) x, a":                                                               "a",
		"WITH gone AS (DELETE FROM t RETURNING a, b) INSERT INTO u (a, b) SELECT * FROM gone":                                     "-t +u",
		"INSERT INTO t (a) WITH c AS (SELECT 1 FROM u) SELECT * FROM c ON CONFLICT (a) DO UPDATE SET a = 1, b = 2":                "+t u",
		"UPDATE t SET a = 1, b = replace(b, 'x', 'y') FROM u, v WHERE id IN (SELECT id FROM w)":                                   "~t u v w",
		"UPDATE t SET a = CASE WHEN b THEN (SELECT sum(n) FROM u) END":                                                            "+t u",
		"DELETE FROM t USING u, v WHERE 1":                                                                                        "-t u v",
		"MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN UPDATE SET a = 1, b = 2 WHEN NOT MATCHED THEN INSERT (a) VALUES (1)": "+t u",
		"SELECT a, b INTO TEMP t FROM u":                                                                                          "+t u",
		"TRUNCATE TABLE ONLY a, b RESTART IDENTITY":                                                                               "-a -b",
		"DROP TABLE IF EXISTS a, b": "-a -b",
		"CREATE TABLE IF NOT EXISTS t (a timestamp with time zone, b int REFERENCES u ON UPDATE CASCADE ON DELETE SET NULL)": "!t",
		"CREATE OR REPLACE VIEW v AS SELECT * FROM t": "+v t",
		"REFRESH MATERIALIZED VIEW CONCURRENTLY v":    "+v",
		"ALTER TABLE fresh RENAME TO t":               "!fresh +t",
		"ALTER TABLE t RENAME COLUMN a TO b":          "!t",
		"CREATE INDEX i ON t (a)":                     "",
		"COPY t (a, b) FROM '/in.csv'":                "+t",
		"TABLE t":                                     "t",
		"CALL rebuild(1)":                             "",
	},
	MySQL: {
		"INSERT IGNORE INTO `Shop`.`T` (a) VALUES (:a) ON DUPLICATE KEY UPDATE a = VALUES(a), b = 2":      "+shop.t",
		"INSERT t SELECT * FROM u ON DUPLICATE KEY UPDATE a = 1, b = 2":                                   "+t u",
		"REPLACE INTO t SET a = 1, b = 2":                                                                 "+t",
		"SELECT (replace(a, 'x', 'y')), (insert(a, 1, 2, 'x')), truncate(n, 2) FROM DUAL":                 "",
		"SELECT a INTO @n FROM t USE INDEX (i, j), u FORCE INDEX FOR JOIN (k) STRAIGHT_JOIN v LIMIT 1, 2": "t u v",
		"SELECT a FROM t GROUP BY a, b WITH ROLLUP":                                                       "t",
		"UPDATE LOW_PRIORITY t JOIN u ON t.a = u.a SET t.b = u.b, t.c = 1":                                "~t u",
		"DELETE t FROM t JOIN u ON t.a = u.a":                                                             "-t u",
		"LOAD DATA INFILE 'a.csv' REPLACE INTO TABLE t":                                                   "+t",
		"RENAME TABLE t TO old, fresh TO t":                                                               "+old +t",
		"SHOW COLUMNS FROM t":                                                                             "",
	},
	SQLite: {
		`INSERT OR REPLACE INTO [My T] SELECT * FROM "U"`:              "+my t u",
		"UPDATE OR IGNORE t SET a = 1":                                 "~t",
		"WITH r AS (SELECT 1 UNION SELECT * FROM r) SELECT * FROM r":   "",
		"SELECT * FROM temp.t, json_each(t.a), quick, delayed, ignore": "temp.t quick delayed ignore",
	},
}

func TestTablesAreFoundWithWhatIsDoneToThem(t *testing.T) {
	for dialect, cases := range tableCases {
		for query, want := range cases {
			s, err := Parse(dialect, query)
			if err != nil {
				t.Errorf("%s: %v", query, err)
			} else if got := tablesOf(s); got != want {
				t.Errorf("%s\ngot  %q\nwant %q", query, got, want)
			}
		}
	}
}

func TestAnyRunOfWordsGivesOnlyTablesThatItNames(t *testing.T) {
	words := strings.Fields("( ) ( ) , . t u WITH RECURSIVE AS SELECT FROM JOIN UPDATE SET DELETE USING INSERT INTO OR CREATE TABLE COPY RENAME TO [ ]")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		query := ""
		for range 1 + random.IntN(14) {
			query += words[random.IntN(len(words))] + " "
		}
		if s, err := Parse(Postgres, query); err == nil {
			for _, table := range s.Tables() {
				if table.Name == "" || !strings.Contains(strings.ToLower(query), table.Name) {
					t.Fatalf("%s gives %+v", query, table)
				}
			}
		}
	}
}
