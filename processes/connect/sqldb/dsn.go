package sqldb

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// location is what a DSN says, whichever form it was pasted in. No error about one quotes it: it holds a password.
type location struct {
	user, password string
	// hosts are names or addresses, each perhaps with a port.
	hosts    []string
	database string
	options  []option
	// written holds the secrets as the DSN spells them.
	written []string
}

type option struct{ name, value string }

var (
	schemeForm  = regexp.MustCompile(`(?i)^(?:jdbc:)?([a-z0-9]+)(?:\+[a-z0-9_]+)?://`)
	optionsForm = regexp.MustCompile(`\?[\w.-]+=`)
	// pairsForm is how .NET and ODBC write it: Server=db;Database=shop
	pairsForm = regexp.MustCompile(`(?i)^[a-z ]+=[^;=]*;\s*[a-z ]+=`)
	pairForm  = regexp.MustCompile(`^\s*([^=;]+?)\s*=\s*("[^"]*"|'[^']*'|[^;]*?)\s*(?:;|$)`)
	hostForm  = regexp.MustCompile(`^[\pL\pN_.:%-]+$`)

	errSocket = errors.New("dsn names a socket file; Baton connects over TCP, so give a host such as 127.0.0.1")
)

// parseLocation reads a URL, with or without one of the schemes, or name=value; pairs.
func parseLocation(dsn string, schemes ...string) (l location, err error) {
	if pairsForm.MatchString(dsn) {
		return l, l.readPairs(dsn)
	}
	if scheme := schemeForm.FindStringSubmatch(dsn); scheme != nil {
		if !slices.Contains(schemes, strings.ToLower(scheme[1])) {
			return l, fmt.Errorf("dsn starts with %s, which does not fit the driver %s", scheme[0], schemes[0])
		}
		dsn = dsn[len(scheme[0]):]
	}
	var query string
	if at := optionsForm.FindStringIndex(dsn); at != nil {
		dsn, query = dsn[:at[0]], dsn[at[0]+1:]
	}
	// The last @ ends the password, since people paste it without escaping its @, / and #.
	if at := strings.LastIndexByte(dsn, '@'); at >= 0 {
		user, password, _ := strings.Cut(dsn[:at], ":")
		l.user, l.password, l.written, dsn = unescape(user), unescape(password), []string{password}, dsn[at+1:]
	}
	hosts, database, _ := strings.Cut(dsn, "/")
	l.database = unescape(database)
	if hosts != "" {
		l.hosts = strings.Split(unescape(hosts), ",")
	}
	l.readQuery(query)
	return l, nil
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func (l *location) readQuery(query string) {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			l.set(name, unescape(value), value)
		}
	}
}

func (l *location) readPairs(dsn string) error {
	for strings.TrimSpace(dsn) != "" {
		pair := pairForm.FindStringSubmatch(dsn)
		if pair == nil {
			return errors.New("dsn must be pairs such as Server=db.example.com;Database=shop; put quotes around a value that holds ;")
		}
		l.set(strings.ToLower(strings.ReplaceAll(pair[1], " ", "")), unquote(pair[2]), pair[2])
		dsn = dsn[len(pair[0]):]
	}
	return nil
}

func unquote(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsAny(text[:1], `"'`) {
		return text[1:last]
	}
	return text
}

func (l *location) set(name, value, written string) {
	switch simple(name) {
	case "user", "username", "userid", "uid":
		l.user = value
	case "password", "pwd":
		l.password, l.written = value, append(l.written, written)
	case "host", "server", "datasource":
		l.hosts = strings.Split(value, ",")
	case "database", "dbname", "initialcatalog":
		l.database = value
	case "sslpassword":
		l.written = append(l.written, written, value)
		fallthrough
	default:
		l.options = append(l.options, option{name, value})
	}
}

// simple makes sslMode, ssl-mode and ssl_mode one name.
func simple(name string) string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
}

// settle gives each host a port, from the port option if it has none.
func (l *location) settle(port, example string) error {
	l.options = slices.DeleteFunc(l.options, func(o option) bool {
		if o.name == "port" {
			port = o.value
		}
		return o.name == "port"
	})
	if len(l.hosts) == 0 {
		return fmt.Errorf("dsn names no host; write it as %s", example)
	}
	ports := strings.Split(port, ",")
	for i, host := range l.hosts {
		name, port, err := net.SplitHostPort(host)
		if err != nil {
			name, port = strings.Trim(host, "[]"), ports[min(i, len(ports)-1)]
		}
		if strings.HasPrefix(name, "/") {
			return errSocket
		}
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || !hostForm.MatchString(name) {
			return fmt.Errorf("the host or port in dsn cannot be read; write it as %s", example)
		}
		l.hosts[i] = net.JoinHostPort(name, port)
	}
	return nil
}

func (l *location) describe() (address string, secrets []string) {
	if address = strings.Join(l.hosts, ",") + "/" + l.database; l.user != "" {
		address = l.user + "@" + address
	}
	secrets = slices.Concat(l.written, []string{l.password})
	slices.Sort(secrets)
	return address, slices.DeleteFunc(slices.Compact(secrets), func(secret string) bool { return secret == "" })
}
