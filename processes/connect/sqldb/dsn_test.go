package sqldb

import (
	"slices"
	"strings"
	"testing"

	"github.com/baton/baton/processes/connect"
)

func TestDescribeTellsTheAddressFromThePassword(t *testing.T) {
	for _, c := range [][4]string{
		{"mysql", "ann:pl@um/%41?@tcp(db)/shop?tls=true", "ann@db:3306/shop", "pl@um/%41?"},
		{"mysql", "ann:plum@db:3307/shop", "ann@db:3307/shop", "plum"},
		{"mysql", `"mysql://ann:pl%40um@[::1]/shop"`, "ann@[::1]:3306/shop", "pl@um"},
		{"mysql", "jdbc:mysql://db/shop?user=ann&password=pl@um", "ann@db:3306/shop", "pl@um"},
		{"mysql", `Server=db; Database=shop; User ID=ann; Password="pl;um"`, "ann@db:3306/shop", "pl;um"},
		{"postgres", "postgres://ann:100%plum@a:5433,b/shop?sslmode=require", "ann@a:5433,b:5432/shop", "100%plum"},
		{"postgres", `host = db port=5433 user=ann password='pl \'um' dbname=shop`, "ann@db:5433/shop", "pl 'um"},
	} {
		address, secrets := Describe(&connect.Connection{Driver: c[0], DSN: c[1]})
		if address != c[2] || !slices.Contains(secrets, c[3]) {
			t.Errorf("%s: got %s and %q", c[1], address, secrets)
		}
	}
}

func TestCheckNamesTheMistakeAndNeverThePassword(t *testing.T) {
	for _, c := range [][3]string{
		{"oracle", "ann:plum@db/shop", "driver must be"},
		{"mysql", " ", "must not be empty"},
		{"mysql", "postgres://ann:plum@db/shop", "does not fit the driver mysql"},
		{"mysql", "mysql://ann:plum/shop", "host or port"},
		{"mysql", "ann:plum@/shop", "names no host"},
		{"mysql", "ann:plum@unix(/run/db.sock)/shop", "socket file"},
		{"mysql", "mysql://ann:plum@db/shop?ssl-mode=always", "always"},
		{"mysql", "mysql://ann:plum@db/shop?ssl-ca=ca.pem", "SSL_CERT_FILE"},
		{"postgres", "ann:plum@tcp(db)/shop", "host or port"},
		{"postgres", "host=db password=my plum", "single quotes"},
		{"postgres", "host=/run/postgresql password=plum", "socket file"},
		{"postgres", "postgres://ann:plum@db/shop?sslmode=always", "sslmode is invalid"},
		{"sqlite", "postgres://ann:plum@db/shop", "path of a file"},
		{"sqlite", "file::memory:", "path of a file"},
	} {
		connection := &connect.Connection{Driver: c[0], DSN: c[1]}
		err := Check(connection)
		if address, _ := Describe(connection); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error()+address, "plum") {
			t.Errorf("%s: got %v and %q", c[1], err, address)
		}
	}
}

func TestNoPasswordComesFromTheEnvironment(t *testing.T) {
	t.Setenv("PGPASSWORD", "plum")
	db, err := parsePostgres("postgres://ann@db/shop")
	if err != nil || db.(*postgresDatabase).config.Password != "" {
		t.Errorf("got %v, %v", db, err)
	}
}
