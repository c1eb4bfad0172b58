package database

import (
	"errors"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
)

// DriverError returns the database's own error from err's chain, or nil.
func DriverError(err error) error {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e
	}
	return nil
}
