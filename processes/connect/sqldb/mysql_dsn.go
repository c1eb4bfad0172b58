package sqldb

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
)

const mysqlExample = "mysql://user:password@db.example.com:3306/shop"

var (
	// driverForm is go-sql-driver's own: user:password@tcp(host:3306)/shop?tls=true
	driverForm   = regexp.MustCompile(`^(?:mysql://)?(?:([^:]*)(?::(.*))?@)?(tcp[46]?|unix)\(([^)]*)\)(?:/([^?]*))?(?:\?(.*))?$`)
	variableForm = regexp.MustCompile(`^\w+$`)

	// mysqlIgnored are options that Baton sets itself, or that tune another program's driver.
	mysqlIgnored = strings.Fields(`allowallfiles allowloadlocalinfile localinfile multistatements allowmultiqueries interpolateparams
		parsetime loc timezone servertimezone connectiontimezone charset characterset characterencoding encoding useunicode collation
		autocommit columnswithalias clientfoundrows allowpublickeyretrieval autoreconnect reconnect zerodatetimebehavior
		convertzerodatetime uselegacydatetimecode rewritebatchedstatements connectionlimit pool pooling connecttimeout driver strict`)

	mysqlTLS = map[string]string{
		"disabled": "false", "disable": "false", "none": "false", "false": "false", "preferred": "preferred", "prefer": "preferred",
		"required": "skip-verify", "require": "skip-verify", "skipverify": "skip-verify", "acceptinvalidcerts": "skip-verify",
		"true": "true", "strict": "true", "verifyca": "true", "verifyfull": "true", "verifyidentity": "true",
	}
)

type mysqlDatabase struct {
	location
	config *mysql.Config
}

func parseMySQL(dsn string) (database, error) {
	l, err := mysqlLocation(dsn)
	if err != nil {
		return nil, err
	}
	if err := l.settle("3306", mysqlExample); err != nil {
		return nil, err
	}
	if len(l.hosts) > 1 {
		return nil, errors.New("dsn names several hosts, and a MySQL connection takes one")
	}
	options, err := mysqlOptions(l.options)
	if err != nil {
		return nil, err
	}
	config, err := mysql.ParseDSN("tcp(" + l.hosts[0] + ")/?" + options.Encode())
	if err != nil {
		return nil, fmt.Errorf("an option in dsn is wrong: %w", err)
	}
	config.User, config.Passwd, config.DBName, config.Logger = l.user, l.password, l.database, &mysql.NopLogger{}
	return &mysqlDatabase{l, config}, nil
}

func mysqlLocation(dsn string) (l location, err error) {
	parts := driverForm.FindStringSubmatch(dsn)
	switch {
	case parts == nil:
		return parseLocation(dsn, "mysql", "mariadb", "mysql2")
	case parts[3] == "unix":
		return l, errSocket
	}
	l = location{user: parts[1], password: parts[2], hosts: []string{parts[4]}, database: unescape(parts[5])}
	l.readQuery(parts[6])
	return l, nil
}

// mysqlOptions gives the driver's options. It takes any that it does not know for session variables.
func mysqlOptions(given []option) (url.Values, error) {
	options := url.Values{"tls": {"preferred"}, "charset": {"utf8mb4"}, "clientFoundRows": {"true"}}
	for _, o := range given {
		switch name := simple(o.name); {
		case name == "collation" && strings.HasPrefix(o.value, "utf8mb4_"):
			options.Set(name, o.value)
		case slices.Contains(mysqlIgnored, name):
		case slices.Contains([]string{"tls", "ssl", "usessl", "sslmode", "sslaccept"}, name):
			options.Set("tls", cmp.Or(mysqlTLS[simple(o.value)], o.value))
		case name == "socket" || name == "unixsocket":
			return nil, errSocket
		case strings.HasPrefix(name, "ssl"):
			return nil, fmt.Errorf("the option %s in dsn is not supported; to trust a certificate, name its file in SSL_CERT_FILE", o.name)
		case !variableForm.MatchString(o.name):
			return nil, fmt.Errorf("the option %s in dsn is not supported", o.name)
		default:
			options.Set(o.name, o.value)
		}
	}
	return options, nil
}
