package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/baton/baton/models/fault"
)

// decode reads a JSON body. It refuses an unknown field: a mistyped run_at would otherwise run the job now.
func decode(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return errors.New("it must be a JSON object")
		}
		return fmt.Errorf("%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("cannot read the JSON: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the JSON object; send one for each request")
	}
	return nil
}

// checkQuery refuses a query of which a part would be dropped, since the list would then answer another question.
func checkQuery(raw string) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return fault.Errorf(fault.Invalid, "the query is not URL-encoded: %w", err)
	}
	for name, values := range query {
		if len(values) > 1 {
			return fault.Errorf(fault.Invalid, "the query gives %s more than once", name)
		}
		if !utf8.ValidString(values[0]) {
			return fault.Errorf(fault.Invalid, "the query's %s is not UTF-8", name)
		}
	}
	return nil
}
