package models

import (
	"encoding/base64"
	"encoding/json"

	"github.com/baton/baton/models/fault"
)

// Size is how many items the page holds at most.
func (p Paging) Size() int {
	if p.Limit <= 0 {
		return DefaultLimit
	}
	return min(p.Limit, MaxLimit)
}

// CursorOf is the cursor of the page that follows a sort key.
func CursorOf[Key any](key Key) string {
	text, _ := json.Marshal(key) // keys are ids, numbers and text
	return base64.RawURLEncoding.EncodeToString(text)
}

// KeyOf is the sort key in a cursor; zero for the first page.
func KeyOf[Key any](cursor string) (key Key, err error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if cursor != "" && (err != nil || json.Unmarshal(text, &key) != nil) {
		return key, fault.Errorf(fault.Invalid, "the cursor is not one that this list gave out")
	}
	return key, nil
}
