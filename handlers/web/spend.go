package web

import (
	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/money"
	"github.com/baton/baton/views"
)

func (v *visit) spend() (views.Spend, error) {
	standing, err := spend.Read(v.read, v.frame.Now, views.SpendDays)
	if err != nil {
		return views.Spend{}, err
	}
	processes, err := v.read.AllProcesses()
	return views.NewSpend(v.frame, standing, processes), err
}

func showSpend(v *visit) error {
	page, err := v.spend()
	if err != nil {
		return err
	}
	return v.show(page)
}

func setSpendLimit(v *visit) error {
	limit, refusal := typedLimit(v.field("daily_limit"))
	if refusal == nil {
		refusal = spend.Set(v.ctx, v.Store, v.frame.Actor, spend.Change{Limit: limit, Timezone: v.field("timezone")})
	}
	if refusal == nil {
		return v.redirect("/spend", views.SpendLimitSaved)
	}
	page, err := v.spend()
	if err != nil {
		return err
	}
	page.Limit, page.Timezone, page.Error = v.field("daily_limit"), v.field("timezone"), auth.MessageOf(refusal)
	return v.refuse(refusal, page)
}

// typedLimit is nil for an empty field.
func typedLimit(text string) (limit *money.Amount, err error) {
	if views.PointedThousands.MatchString(text) {
		return nil, fault.Errorf(fault.Invalid, "%s can be read in two ways; leave the point out for thousands, or write %[1]s0 for decimals", text)
	}
	if text != "" {
		limit = new(money.Amount)
		if err := limit.UnmarshalText([]byte(text)); err != nil {
			return nil, fault.Errorf(fault.Invalid, "%w", err)
		}
	}
	return limit, nil
}
