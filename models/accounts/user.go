package accounts

import (
	"context"
	"net/mail"
	"strings"
	"time"
	_ "time/tzdata" // a zone must mean the same on a machine without a zone database

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

const maxEmail = 254

// User is a person who can sign in.
type User struct {
	ID    models.ID
	Email string
	Role  Role
	// Timezone is an IANA name, or empty until the user picks one.
	Timezone string
	// PasswordHash is empty for a user who has no password.
	PasswordHash string `json:"-"`
	JoinedAt     models.Instant
}

// Actor is the user as the giver of a command.
func (u User) Actor() Actor { return Actor{UserID: u.ID, Name: u.Email, Role: u.Role} }

// HasPassword reports whether the user can sign in with a password.
func (u User) HasPassword() bool { return u.PasswordHash != "" }

// SetTimezone sets the zone in which the actor sees times. An empty zone unsets it.
func (a *Accounts) SetTimezone(ctx context.Context, actor Actor, zone string) error {
	zone = strings.TrimSpace(zone)
	if _, err := time.LoadLocation(zone); err != nil || zone == "Local" {
		return fault.Errorf(fault.Invalid, "%.100q is not a time zone; give a name such as Europe/Berlin or UTC", zone)
	}
	return a.db.Write(ctx, func(tx *gorm.DB) error {
		user, err := userOf(forUpdate(tx), actor)
		if err != nil {
			return err
		}
		return tx.Model(&user).Update("timezone", zone).Error
	})
}

func userOf(db *gorm.DB, actor Actor) (user User, err error) {
	if err = db.Where("id = ?", actor.UserID).Take(&user).Error; fault.CodeOf(err) == fault.NotFound {
		err = fault.Errorf(fault.Forbidden, "only a signed-in user has a profile")
	}
	return user, err
}

// userByEmail returns the zero User when nobody has the address.
func userByEmail(db *gorm.DB, email string) (user User, err error) {
	if len(email) > maxEmail {
		return user, nil
	}
	err = db.Where("email = ?", email).Limit(1).Find(&user).Error
	return user, err
}

func anyUser(db *gorm.DB) (bool, error) {
	var found []User
	err := db.Select("id").Limit(1).Find(&found).Error
	return len(found) > 0, err
}

func forUpdate(tx *gorm.DB) *gorm.DB {
	return tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate})
}

// foldEmail gives one spelling to the ways in which people type an address.
func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func checkEmail(email string) error {
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmail {
		return fault.Errorf(fault.Invalid, "%.100q is not an e-mail address; give one such as name@example.com", email)
	}
	return nil
}
