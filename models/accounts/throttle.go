package accounts

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// ErrThrottled is in the chain of an error that refuses a password without looking at it.
var ErrThrottled = errors.New("too many attempts")

// The wrong passwords that one window allows.
const (
	attemptWindow = 15 * time.Minute
	perPlace      = 5 // for one account from one address
	perAccount    = 20
	perAddress    = 50
)

type attemptCount struct {
	Digest    []byte `gorm:"primaryKey"`
	Attempts  int
	ExpiresAt models.Instant
}

// allowance is how many attempts a subject has in a window.
type allowance struct {
	subject string
	most    int
}

// place names an account as reached from an address.
func place(email, address string) string { return fmt.Sprintf("place %q %q", email, network(address)) }

// network takes an IPv6 address for its /64, all of which one client can use.
func network(address string) string {
	parsed, err := netip.ParseAddr(address)
	switch parsed = parsed.Unmap(); {
	case err != nil:
		return address
	case parsed.Is6():
		return netip.PrefixFrom(parsed, 64).Masked().String()
	}
	return parsed.String()
}

// signInAllowances leaves out the account's own where its user has signed in
// before, so that guessing from elsewhere cannot lock the user out.
func (a *Accounts) signInAllowances(ctx context.Context, email, address string) ([]allowance, error) {
	allowances := []allowance{{"address " + network(address), perAddress}, {place(email, address), perPlace}}
	known, err := a.isLive(a.db.Read(ctx), forPlace, place(email, address))
	if !known {
		allowances = append(allowances, allowance{"account " + email, perAccount})
	}
	return allowances, err
}

// spend counts an attempt before the password is checked, so that attempts made
// at once cannot pass the limit. A refused one is rolled back and prolongs nothing.
func (a *Accounts) spend(ctx context.Context, allowances []allowance) error {
	return a.db.Write(ctx, func(tx *gorm.DB) error {
		now := a.instant()
		if err := tx.Where("expires_at <= ?", now).Delete(&attemptCount{}).Error; err != nil {
			return err
		}
		var wait time.Duration
		for _, allowed := range allowances {
			count, err := countAttempt(tx, allowed.subject, now)
			if err != nil {
				return err
			}
			if count.Attempts > allowed.most {
				wait = max(wait, count.ExpiresAt.Sub(now))
			}
		}
		if wait > 0 {
			return fault.Errorf(fault.Forbidden, "%w with a wrong password; try again in %.0f min", ErrThrottled, math.Ceil(wait.Minutes()))
		}
		return nil
	})
}

func countAttempt(tx *gorm.DB, subject string, now models.Instant) (count attemptCount, err error) {
	err = tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "digest"}},
		DoUpdates: clause.Set{{Column: clause.Column{Name: "attempts"}, Value: gorm.Expr("attempts + 1")}},
	}).Create(&attemptCount{digest(subject), 1, now.Add(attemptWindow)}).Error
	if err != nil {
		return count, err
	}
	err = tx.Where("digest = ?", digest(subject)).Take(&count).Error
	return count, err
}

// refund takes back the attempt that had the right password.
func refund(tx *gorm.DB, allowances []allowance) error {
	for _, allowed := range allowances {
		err := tx.Exec("UPDATE attempt_counts SET attempts = attempts - 1 WHERE digest = ? AND attempts > 0", digest(allowed.subject)).Error
		if err != nil {
			return err
		}
	}
	return nil
}
