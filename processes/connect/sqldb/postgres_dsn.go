package sqldb

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

const postgresExample = "postgres://user:password@db.example.com:5432/shop"

var (
	// keywordForm is one of libpq's own pairs: host=db dbname=shop password='a b'
	keywordForm = regexp.MustCompile(`(?s)^(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s'\\])(?:\\.|[^\s\\])*|$))\s*`)
	escapeForm  = regexp.MustCompile(`(?s)\\(.)`)

	// postgresIgnored are options that Baton sets itself, or that tune another program's driver.
	postgresIgnored = strings.Fields(`timezone datestyle clientencoding standardconformingstrings pgbouncer connectionlimit pooltimeout
		pooling poolmaxconns poolminconns defaultqueryexecmode statementcachecapacity preparethreshold supa driver`)

	postgresTLS = map[string]string{"true": "verify-full", "false": "disable", "verifyfull": "verify-full", "verifyca": "verify-ca"}
)

type postgresDatabase struct {
	location
	config *pgconn.Config
}

func parsePostgres(dsn string) (database, error) {
	l, err := postgresLocation(dsn)
	if err != nil {
		return nil, err
	}
	if err := l.settle("5432", postgresExample); err != nil {
		return nil, err
	}
	config, err := pgconn.ParseConfig(keywords(l))
	if wrong, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		wrong.ConnString = ""
		return nil, fmt.Errorf("an option in dsn is wrong: %s", strings.TrimPrefix(wrong.Error(), "cannot parse ``: "))
	}
	return &postgresDatabase{l, config}, err
}

func postgresLocation(dsn string) (l location, err error) {
	if !keywordForm.MatchString(dsn) || pairsForm.MatchString(dsn) {
		return parseLocation(dsn, "postgres", "postgresql", "pgsql")
	}
	for dsn != "" {
		pair := keywordForm.FindStringSubmatch(dsn)
		if pair == nil {
			return l, errors.New("dsn must be pairs such as host=db.example.com dbname=shop; put single quotes around a value that holds a space")
		}
		l.set(pair[1], escapeForm.ReplaceAllString(pair[2]+pair[3], "$1"), pair[2]+pair[3])
		dsn = dsn[len(pair[0]):]
	}
	return l, nil
}

// keywords writes a location for pgconn, in which the last value of a name wins. The password
// is always given, so that none from Baton's environment or ~/.pgpass goes to the host.
func keywords(l location) string {
	var hosts, ports []string
	for _, address := range l.hosts {
		host, port, _ := net.SplitHostPort(address)
		hosts, ports = append(hosts, host), append(ports, port)
	}
	options := []option{{"application_name", "baton"}}
	for _, o := range l.options {
		switch name := simple(o.name); {
		case slices.Contains(postgresIgnored, name):
		case name == "schema" || name == "currentschema" || name == "searchpath":
			options = append(options, option{"search_path", o.value})
		case name == "applicationname":
			options = append(options, option{"application_name", o.value})
		case name == "ssl" || name == "sslmode":
			mode, renamed := postgresTLS[simple(o.value)]
			if !renamed {
				mode = strings.ToLower(o.value)
			}
			options = append(options, option{"sslmode", mode})
		default:
			options = append(options, o)
		}
	}
	options = append(options, []option{
		{"host", strings.Join(hosts, ",")}, {"port", strings.Join(ports, ",")}, {"dbname", l.database},
		{"user", l.user}, {"password", l.password}, {"passfile", ""},
		{"timezone", "UTC"}, {"datestyle", "ISO"}, {"client_encoding", "UTF8"}, {"standard_conforming_strings", "on"},
	}...)
	var text strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for _, o := range options {
		fmt.Fprintf(&text, "%s='%s' ", o.name, escape.Replace(o.value))
	}
	return text.String()
}
