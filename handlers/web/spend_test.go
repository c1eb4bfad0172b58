package web_test

import (
	"fmt"
	"testing"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/money"
)

func TestSpendChartStacksTheBiggestProcessesAndSumsTheRest(t *testing.T) {
	s := start(t)
	s.get("/spend").is(200, "Nothing was spent", "No workspace limit")
	booked := []models.Spend{{Day: "2026-12-16", Process: "p1", Amount: 900e6}}
	for i := 1; i <= 7; i++ {
		s.publish(fmt.Sprint("p", i), fmt.Sprint("<img> ", i))
		booked = append(booked, models.Spend{Day: "2027-01-14", Process: fmt.Sprint("p", i), Amount: money.Amount(i * 1e6)})
	}
	must(0, s.Store.Write(s.Context(), func(tx *models.Tx) error { return tx.SaveSpend(booked) }))
	s.post("/spend", "daily_limit", "40", "timezone", "UTC").leadsTo("/spend")
	s.get("/spend").is(200,
		`<rect class="series-1" x="93.80%" y="82.50%" width="2.40%" height="17.50%"><title>Thu 14 Jan · &lt;img&gt; 7: 7.00 of 28.00</title>`,
		`<rect class="series-other" x="93.80%" y="30.00%" width="2.40%" height="7.50%">`, `<line class="level" x2="100%" y1="0.00%"`,
		"Thu 14 Jan</th><td>7.00</td><td>6.00</td><td>5.00</td><td>4.00</td><td>3.00</td><td>3.00</td><td>28.00</td>",
	).lacks("<img", "900.00", "NaN", "ZgotmplZ", " style=")

	s.post("/spend", "daily_limit", "1000000000000", "timezone", "UTC").leadsTo("/spend")
	s.get("/spend").is(200, "of 1,000,000,000,000.00").lacks(`class="level"`)
	s.post("/spend", "daily_limit", "0", "timezone", "UTC").leadsTo("/spend")
	s.get("/spend").is(200, "Limit reached").lacks("NaN")
}

func TestASpendLimitThatIsUnclearIsRefusedAndKept(t *testing.T) {
	s := start(t)
	s.post("/spend", "daily_limit", " 12.5 ", "timezone", "Europe/Berlin").leadsTo("/spend")
	for typed, cause := range map[string]string{"1.000": "two ways", "12,50": "point for decimals", "1,000": "such as 12.50", "-1": "from 0", "ten": "a number"} {
		s.post("/spend", "daily_limit", typed, "timezone", "UTC").is(422, cause, `value="`+typed+`"`)
	}
	s.post("/spend", "daily_limit", "5", "timezone", "Berlin").is(422, "not a time zone", `value="Berlin"`)
	s.get("/spend").is(200, `value="12.50"`, `value="Europe/Berlin"`)

	s.post("/spend", "daily_limit", "1.1250", "timezone", "UTC").leadsTo("/spend")
	s.get("/spend").is(200, `value="1.1250"`)
}
