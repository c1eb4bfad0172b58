package models

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// jsonValue stores a value as JSON, or as NULL when it is empty.
func jsonValue[T any](value T, empty bool) (driver.Value, error) {
	if empty {
		return nil, nil
	}
	return json.Marshal(value)
}

// scanJSON undoes jsonValue.
func scanJSON[T any](into *T, stored driver.Value) error {
	*into = *new(T)
	switch text := stored.(type) {
	case nil:
		return nil
	case []byte:
		return json.Unmarshal(text, into)
	default:
		return fmt.Errorf("reading a %T from the store: got %T", *into, stored)
	}
}
