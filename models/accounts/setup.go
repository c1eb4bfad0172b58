package accounts

import (
	"context"

	"gorm.io/gorm"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// SetupToken returns a fresh token for the link /setup?token=…, or "" once there
// is a user. Each lasts a day, and all end when the first admin is made.
func (a *Accounts) SetupToken(ctx context.Context) (string, error) {
	if done, err := anyUser(a.db.Read(ctx)); done || err != nil {
		return "", err
	}
	return a.grant(ctx, func(tx *gorm.DB) (string, error) { return a.issue(tx, forSetup, models.ID{}, linkLifetime) })
}

// CheckSetup says why a token cannot make the first admin, if it cannot.
func (a *Accounts) CheckSetup(ctx context.Context, token string) error {
	live, err := a.isLive(a.db.Read(ctx), forSetup, token)
	if err != nil {
		return err
	}
	switch done, err := anyUser(a.db.Read(ctx)); {
	case err != nil:
		return err
	case done:
		return alreadySetUp()
	case !live:
		return fault.Errorf(fault.Forbidden, "this set-up link is incomplete or has expired; restart Baton and open the link that it prints")
	}
	return nil
}

func alreadySetUp() error {
	return fault.Errorf(fault.Conflict, "Baton has been set up already; sign in instead")
}

// CompleteSetup makes the first admin and signs them in.
func (a *Accounts) CompleteSetup(ctx context.Context, token, email, password string) (session string, err error) {
	if err := a.CheckSetup(ctx, token); err != nil {
		return "", err
	}
	admin := a.newAdmin(foldEmail(email))
	if err := checkEmail(admin.Email); err != nil {
		return "", err
	}
	if err := checkPassword(password); err != nil {
		return "", err
	}
	if admin.PasswordHash, err = a.hasher.hash(ctx, password); err != nil {
		return "", err
	}
	return a.grant(ctx, func(tx *gorm.DB) (string, error) {
		if err := addFirstAdmin(tx, admin); err != nil {
			return "", err
		}
		return a.startSession(tx, admin)
	})
}

func (a *Accounts) newAdmin(email string) User {
	return User{ID: models.NewID(), Email: email, Role: Admin, JoinedAt: a.instant()}
}

// addFirstAdmin claims one row first, so a race has one winner whichever tokens it was run with.
func addFirstAdmin(tx *gorm.DB, admin User) error {
	err := tx.Exec("INSERT INTO settings (name, value) VALUES ('first_admin', ?)", admin.ID).Error
	if fault.CodeOf(err) == fault.Conflict {
		return alreadySetUp()
	}
	if err != nil {
		return err
	}
	if err := tx.Create(&admin).Error; err != nil {
		return err
	}
	return tx.Where("purpose = ?", forSetup).Delete(&token{}).Error
}
