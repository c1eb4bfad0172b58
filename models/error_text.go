package models

import (
	"strings"

	"github.com/baton/baton/models/database"
)

// ErrorText is an error's message without the database's own words, which can
// name tables and quote stored values.
func ErrorText(err error) string {
	if cause := database.DriverError(err); cause != nil {
		return strings.TrimSuffix(strings.ReplaceAll(err.Error(), cause.Error(), ""), ": ")
	}
	return err.Error()
}
