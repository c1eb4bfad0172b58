package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/models/status"
)

func (r *recipe) setLimit(company string, limit json.Number) {
	r.EditCompany(company, func(c *backoffice.Company) { c.CreditLimit = limit })
}

// catchesUp checks that the shop differs from the CRM, and that a run which copies n companies makes them alike.
func (r *recipe) catchesUp(n int) {
	r.t.Helper()
	want := map[string]backoffice.Account{}
	for id, company := range r.Companies.All() {
		if !company.Deleted {
			want[id] = company.Account
		}
	}
	if maps.Equal(r.Accounts.All(), want) {
		r.t.Fatal("there is nothing to catch up with")
	}
	if run := r.run(status.RunSucceeded); run.Counts.Completed != n {
		r.t.Errorf("the run has %+v, want %d completed", run.Counts, n)
	}
	if got := r.Accounts.All(); !maps.Equal(got, want) {
		r.t.Fatalf("the shop has\n%v\nwant\n%v", got, want)
	}
}

func TestTheSyncCopiesEverythingAndThenOnlyChanges(t *testing.T) {
	r := startRecipe(t, "company-sync")
	r.catchesUp(24)
	if run := r.run(status.RunSucceeded); run.Counts.Total != 0 {
		t.Errorf("with no change, a run has %+v", run.Counts)
	}

	r.setLimit("co_103", "9007199254740993.10")
	r.EditCompany("co_104", func(c *backoffice.Company) { c.Deleted = true })
	r.EditCompany("co_200", func(c *backoffice.Company) { c.Name, c.CreditLimit = "Fenside Pallets", "0" })
	r.catchesUp(3)

	// A second change within the second leaves updated_at as it was.
	r.Companies.Edit("co_103", func(c *backoffice.Company) { c.CreditLimit = "1" })
	r.catchesUp(3)
}

func TestTheSyncMissesNoChangeMadeDuringALongRun(t *testing.T) {
	r := startRecipe(t, "company-sync")
	slowlyChange := func(company string) func() int {
		return func() int {
			r.setLimit(company, "1")
			r.travel(20 * time.Minute)
			return 0
		}
	}
	r.trap("GET /crm/companies after co_110", slowlyChange("co_101"))
	r.trap("PUT /shop/accounts/co_102", slowlyChange("co_102"))
	r.run(status.RunSucceeded)
	r.catchesUp(2)
}

func TestTheSyncMissesNoChangeWhileRunsArePartialOrFail(t *testing.T) {
	r := startRecipe(t, "company-sync")
	r.catchesUp(24)
	r.setLimit("co_101", "1")
	r.setLimit("co_102", "1")
	r.travel(time.Hour)
	r.trap("PUT /shop/accounts/co_101", func() int { return http.StatusConflict })
	partial := r.run(status.RunPartial)

	r.setLimit("co_103", "1")
	r.travel(time.Hour)
	r.trap("GET /crm/companies", func() int { return http.StatusInternalServerError })
	r.run(status.RunFailed)
	r.travel(time.Hour)
	r.catchesUp(3)

	if resumed := r.resume(partial, status.RunSucceeded); resumed.Counts.Completed != 0 {
		t.Errorf("Resume put an old copy over a newer one: %+v", resumed.Counts)
	}
}

func TestTheSyncMissesNoChangeWhenTheSourcesClockIsOff(t *testing.T) {
	r := startRecipe(t, "company-sync")
	r.catchesUp(24)
	r.skew.Store(int64(-4 * time.Minute))
	r.setLimit("co_101", "1")
	r.catchesUp(1)

	r.travel(time.Hour)
	r.run(status.RunSucceeded)
	r.skew.Store(int64(4 * time.Minute))
	r.setLimit("co_102", "1")
	r.catchesUp(1)
}
