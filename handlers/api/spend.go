package api

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/money"
)

// Spend is what the workspace has spent, against its limit.
type Spend struct {
	Today      Amount     `json:"today"`
	DailyLimit *Amount    `json:"daily_limit" nullable:"true" doc:"null for none"`
	Timezone   string     `json:"timezone" doc:"The zone that days are counted in"`
	ResetsAt   *string    `json:"resets_at" format:"date-time" doc:"When the next day begins"`
	Days       []SpendDay `json:"days" nullable:"false" doc:"Oldest first; the last is today"`
}

// SpendDay is what was booked on one day.
type SpendDay struct {
	Day       string         `json:"day" format:"date"`
	Total     Amount         `json:"total"`
	Processes []ProcessSpend `json:"processes" nullable:"false" doc:"Those that spent anything, by name"`
}

// ProcessSpend is one process's share of a day.
type ProcessSpend struct {
	Process string `json:"process"`
	Amount  Amount `json:"amount"`
}

func spendDayOf(d spend.Daily) SpendDay {
	return SpendDay{
		Day: d.Date.Format(time.DateOnly), Total: Amount{d.Total},
		Processes: each(slices.Sorted(maps.Keys(d.ByProcess)), func(name string) ProcessSpend { return ProcessSpend{name, Amount{d.ByProcess[name]}} }),
	}
}

func limitOf(limit *money.Amount) *Amount {
	if limit == nil {
		return nil
	}
	return &Amount{*limit}
}

type spendQuery struct {
	Days int `query:"days" default:"30" minimum:"1" maximum:"366" doc:"How many days to list"`
}

type spendSettings struct {
	DailyLimit optional[*Amount] `json:"daily_limit,omitempty" nullable:"true" doc:"null removes the limit; left out, it stays"`
	Timezone   string            `json:"timezone,omitempty" doc:"An IANA zone; left out, it stays"`
}

func (s *server) spendRoutes() {
	handle(s, route{at: "GET /spend", role: accounts.Viewer, id: "getSpend", summary: "Get today's spend, the limit, and each day by process"}, s.getSpend)
	handle(s, route{at: "PUT /settings/spend", role: accounts.Admin, id: "setSpend", summary: "Set the workspace's daily limit and its zone"}, s.setSpend)
}

func (s *server) getSpend(ctx context.Context, in *spendQuery) (Spend, error) {
	standing, err := spend.Read(s.Store.Read(ctx), s.now(), in.Days)
	return Spend{
		Today: Amount{standing.Today}, DailyLimit: limitOf(standing.DailyLimit), Timezone: standing.Timezone,
		ResetsAt: timeOf(standing.Day.End), Days: each(standing.Days(in.Days), spendDayOf),
	}, err
}

func (s *server) setSpend(ctx context.Context, in *struct{ Body spendSettings }) (Spend, error) {
	wanted := spend.Change{Timezone: in.Body.Timezone, KeepLimit: !in.Body.DailyLimit.given}
	if wanted.KeepLimit && wanted.Timezone == "" {
		return Spend{}, fault.Errorf(fault.Invalid, "give daily_limit, timezone or both; daily_limit: null removes the limit")
	}
	if limit := in.Body.DailyLimit.value; limit != nil {
		wanted.Limit = &limit.Amount
	}
	if err := spend.Set(ctx, s.Store, auth.ActorOf(ctx), wanted); err != nil {
		return Spend{}, err
	}
	return s.getSpend(ctx, &spendQuery{Days: 1})
}
