// Package catalog keeps processes in the store: their drafts and their published versions.
package catalog

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/secrets"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
)

const compiledVersions = 1024

// Catalog holds the commands on process definitions.
type Catalog struct {
	store    *models.Store
	box      secrets.Box
	env      *connect.Env
	compiled *lru.Cache[versionKey, *definition.Process]
}

type versionKey struct {
	process string
	number  int
}

// New returns the catalog of a store.
func New(store *models.Store, box secrets.Box, env *connect.Env) *Catalog {
	compiled, _ := lru.New[versionKey, *definition.Process](compiledVersions) // fails only for a size below 1
	return &Catalog{store: store, box: box, env: env, compiled: compiled}
}

// Definition returns a published version, compiled. Callers share it and must not change it.
func (c *Catalog) Definition(ctx context.Context, process string, number int) (*definition.Process, error) {
	key := versionKey{process, number}
	if parsed, ok := c.compiled.Get(key); ok {
		return parsed, nil
	}
	version, err := c.store.Read(ctx).Version(process, number)
	if err != nil {
		return nil, err
	}
	parsed, err := definition.Parse(version.Source)
	if err != nil {
		return nil, fmt.Errorf("reading version %d of %s: %w", number, process, err)
	}
	c.compiled.Add(key, parsed)
	return parsed, nil
}
