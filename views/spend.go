package views

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/money"
)

// SpendDays is how many days the Spend page covers.
const SpendDays = 30

// PointedThousands matches an amount such as 1.000, which is one in some countries and a thousand in others.
var PointedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)

// Spend shows what has been spent, against the limits.
type Spend struct {
	Frame
	Standing spend.Standing
	// Spenders are the processes that have a limit or have spent anything, biggest first.
	Spenders []Spender
	Total    money.Amount
	Chart    Chart
	// Limit and Timezone are the admin's form, as stored or as typed.
	Limit, Timezone, Error string
}

func (Spend) template() string { return "spend" }

// Spender is one process's spend.
type Spender struct {
	Name, Title  string
	Limit        *money.Amount
	Today, Total money.Amount
	// Series is the class that gives it its colour; empty if it is not in the chart.
	Series string
}

// NewSpend lays the page out.
func NewSpend(f Frame, standing spend.Standing, processes []models.Process) Spend {
	page := Spend{Frame: f, Standing: standing, Timezone: standing.Timezone}
	if standing.DailyLimit != nil {
		page.Limit = standing.DailyLimit.String()
	}
	if PointedThousands.MatchString(page.Limit) {
		page.Limit += "0"
	}
	days := standing.Days(SpendDays)
	for _, process := range processes {
		spender := Spender{Name: process.Name, Title: titleOf(process), Limit: process.SpendLimit, Today: days[len(days)-1].ByProcess[process.Name]}
		for _, day := range days {
			spender.Total += day.ByProcess[process.Name]
		}
		if page.Total += spender.Total; spender.Total > 0 || spender.Limit != nil {
			page.Spenders = append(page.Spenders, spender)
		}
	}
	slices.SortStableFunc(page.Spenders, func(a, b Spender) int { return cmp.Compare(b.Total, a.Total) })
	page.Chart = chartOf(days, page.Spenders, standing.DailyLimit)
	return page
}

// Left is what may still be spent today under the workspace's limit.
func (s Spend) Left() money.Amount { return max(0, *s.Standing.DailyLimit-s.Standing.Today) }

// gauge is spend against a limit, as a bar 100 units wide.
type gauge struct {
	Tone, Label string
	Width       float64
	Reached     bool
}

func gaugeOf(spent, limit money.Amount) gauge {
	g := gauge{Tone: "bad", Label: amount(spent) + " of " + amount(limit), Width: 100, Reached: spent >= limit}
	if !g.Reached {
		g.Tone, g.Width = "busy", 100*float64(spent)/float64(limit)
		if g.Width >= 80 {
			g.Tone = "warn"
		}
	}
	return g
}

// amount groups the thousands, and keeps every decimal.
func amount(a money.Amount) string {
	_, decimals, _ := strings.Cut(a.String(), ".")
	return humanize.Comma(a.Decimal().IntPart()) + "." + decimals
}
