package api_test

import (
	"fmt"
	"testing"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/models"
)

func TestOnlyNullRemovesTheSpendLimit(t *testing.T) {
	f := start(t)
	const set = "PUT /settings/spend"
	f.expect("GET /spend", "", 200, `"today":0,"daily_limit":null,"timezone":"UTC","resets_at":"2027-01-05T00:00:00.000Z"`)
	f.expect(set, `{"daily_limit": 999999999999.000001}`, 200, `"daily_limit":999999999999.000001,`)
	f.expect(set, `{"timezone": "Asia/Tokyo"}`, 200, `"daily_limit":999999999999.000001,`, `"resets_at":"2027-01-04T15:00:00.000Z"`)
	f.expect(set, `{"daily_limit": 0}`, 200, `"daily_limit":0,"timezone":"Asia/Tokyo"`)
	for body, cause := range map[string]string{
		``: "required", `{}`: "give daily_limit", `null`: "give daily_limit", `{"limit": 5}`: "limit", `{"daily_limit": -1}`: "from 0", `{"daily_limit": ""}`: "a number",
		`{"daily_limit": 0.0000001}`: "6 decimals", `{"daily_limit": null, "timezone": "Tokyo"}`: "not a time zone",
	} {
		f.expect(set, body, 422, cause)
	}
	f.expect("GET /spend", "", 200, `"daily_limit":0,`)
	f.expect(set, `{"daily_limit": null}`, 200, `"daily_limit":null,"timezone":"Asia/Tokyo"`)
}

func TestSpendListsEachDayByProcess(t *testing.T) {
	f := start(t)
	must(0, f.store.Write(f.Context(), func(tx *models.Tx) error {
		return tx.SaveSpend([]models.Spend{
			{Day: "2027-01-01", Process: "b", Amount: 1}, {Day: "2027-01-04", Process: models.Workspace, Amount: 300_000},
			{Day: "2027-01-04", Process: "b", Amount: 200_000}, {Day: "2027-01-04", Process: "a", Amount: 100_000},
		})
	}))
	f.expect("GET /spend?days=2", "", 200, `"today":0.3,`, `"days":[{"day":"2027-01-03","total":0,"processes":[]},`+
		`{"day":"2027-01-04","total":0.3,"processes":[{"process":"a","amount":0.1},{"process":"b","amount":0.2}]}]`)
	if days := parse[api.Spend](f.expect("GET /spend", "", 200, `"total":0.000001`)).Days; len(days) != 30 || days[0].Day != "2026-12-06" {
		t.Errorf("the days are %+v", days)
	}
	f.expect("GET /spend?days=367", "", 422, "366")
}

func TestOpenAPIHasAmountsAsNumbers(t *testing.T) {
	type schema struct{ Properties map[string]struct{ Type any } }
	schemas := parse[struct {
		Components struct{ Schemas map[string]schema }
	}](start(t).expect("GET /openapi.json", "", 200)).Components.Schemas
	for _, c := range [][3]string{
		{"Run", "cost", "number"}, {"Spend", "daily_limit", "[number null]"}, {"SpendSettings", "daily_limit", "[number null]"}, {"Selection", "cause", "string"},
	} {
		if got := fmt.Sprint(schemas[c[0]].Properties[c[1]].Type); got != c[2] {
			t.Errorf("%s.%s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
