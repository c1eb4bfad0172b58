// Package accounts knows who is who: users and their roles, passwords, sign-ins,
// and the links that let the first person in. Nothing that opens a door is
// stored as it is: passwords are argon2id hashes, tokens SHA-256 digests.
//
// Rows are locked in the order user, attempt count, token.
package accounts

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/database"
)

// Accounts holds the commands on users and their sign-ins.
type Accounts struct {
	db     *database.DB
	now    func() time.Time
	hasher hasher
}

// New returns the accounts in an open database. A nil now means the database's clock.
func New(db *database.DB, now func() time.Time) *Accounts {
	if now == nil {
		now = db.Now
	}
	return &Accounts{db: db, now: now, hasher: newHasher()}
}

func (a *Accounts) instant() models.Instant { return models.At(a.now()) }

// grant runs a change that hands out a token, and returns the token only once it is stored.
func (a *Accounts) grant(ctx context.Context, change func(tx *gorm.DB) (string, error)) (string, error) {
	var secret string
	err := a.db.Write(ctx, func(tx *gorm.DB) (err error) {
		secret, err = change(tx)
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}
