package sources

import (
	"context"
	"errors"

	"github.com/baton/baton/processes/expression"
)

// Group emits one record {key, items} for each value that by gives, in the order of first appearance.
func Group(_ context.Context, _ *Call, _ expression.Expr, _ Kind, _ func([]byte) error) error {
	return errors.ErrUnsupported
}
