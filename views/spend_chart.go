package views

import (
	"fmt"
	"strings"

	"github.com/baton/baton/jobs/spend"
	"github.com/baton/baton/models/money"
)

const (
	// chartColours is how many processes get a colour of their own.
	chartColours = 5
	otherSeries  = "series-other"
	chartSteps   = 4
)

// Chart is a stacked bar for each day. Places are percentages, so that the drawing stretches and its text does not.
type Chart struct {
	Series []Series
	Days   []ChartDay
	Lines  []ChartLine
	// Limit is nil when there is none, or it would dwarf the bars.
	Limit *ChartLine
}

// Series is one process, or all the smaller ones together.
type Series struct{ Class, Title string }

// ChartLine is an amount's level.
type ChartLine struct{ Y, Label string }

// ChartDay is one day's bar.
type ChartDay struct {
	spend.Daily
	X, Middle, Width string
	// Label is empty for the days between those that the axis names.
	Label string
	// Parts has an entry for each series.
	Parts []ChartPart
}

// ChartPart is a series' share of a day.
type ChartPart struct {
	Series
	Amount    money.Amount
	Y, Height string
}

// chartOf also gives the spenders, which come biggest first, their series.
func chartOf(days []spend.Daily, spenders []Spender, limit *money.Amount) (c Chart) {
	for i := 0; i < len(spenders) && spenders[i].Total > 0; i++ {
		series := Series{otherSeries, "Others"}
		if i < chartColours {
			series = Series{fmt.Sprint("series-", i+1), spenders[i].Title}
		}
		if spenders[i].Series = series.Class; i <= chartColours {
			c.Series = append(c.Series, series)
		}
	}
	var highest money.Amount
	for _, day := range days {
		highest = max(highest, day.Total)
	}
	showLimit := limit != nil && *limit/4 <= highest
	if showLimit {
		highest = max(highest, *limit)
	}
	step := roundStep(highest)
	lines := max(1, (highest+step-1)/step)
	share := func(a money.Amount) float64 { return float64(a) / float64(lines*step) }
	for i := range lines + 1 {
		c.Lines = append(c.Lines, ChartLine{percent(1 - share(i*step)), axisLabel(i*step, step)})
	}
	if showLimit {
		c.Limit = &ChartLine{percent(1 - share(*limit)), "Daily limit, " + amount(*limit)}
	}
	for i, day := range days {
		slot := 1 / float64(len(days))
		bar := ChartDay{Daily: day, X: percent((float64(i) + .14) * slot), Middle: percent((float64(i) + .5) * slot), Width: percent(.72 * slot)}
		if ago := len(days) - 1 - i; ago == 0 {
			bar.Label = "Today"
		} else if ago%7 == 0 {
			bar.Label = day.Date.Format("2 Jan")
		}
		var below money.Amount
		for n, series := range c.Series {
			spent := day.Total - below
			if series.Class != otherSeries {
				spent = day.ByProcess[spenders[n].Name]
			}
			below += spent
			bar.Parts = append(bar.Parts, ChartPart{series, spent, percent(1 - share(below)), percent(share(spent))})
		}
		c.Days = append(c.Days, bar)
	}
	return c
}

// roundStep is the least of 1, 2, 5, 10, 20… millionths that reaches an amount in chartSteps.
func roundStep(highest money.Amount) money.Amount {
	for power := money.Amount(1); ; power *= 10 {
		for _, digit := range []money.Amount{1, 2, 5} {
			if digit*power*chartSteps >= highest {
				return digit * power
			}
		}
	}
}

func axisLabel(level, step money.Amount) string {
	if step.Decimal().IsInteger() {
		return strings.TrimSuffix(amount(level), ".00")
	}
	return amount(level)
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
