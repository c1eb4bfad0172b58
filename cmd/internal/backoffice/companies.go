package backoffice

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Company is one of the CRM's.
type Company struct {
	ID string `json:"id"`
	Account
	Deleted bool `json:"deleted"`
	// UpdatedAt is in whole seconds, by the CRM's clock.
	UpdatedAt time.Time `json:"updated_at"`
}

// Account is what the web shop keeps of a company.
type Account struct {
	Name        string      `json:"name"`
	CreditLimit json.Number `json:"credit_limit"`
}

const companies = 24

// companyName and roleAddress give the sample systems the same made-up customers, counted from 1.
func companyName(i int) string {
	places := []string{"Millpond", "Harbourside", "Old Kiln", "Three Bridges", "Saltmarsh", "Larchwood"}
	trades := []string{"Bakery", "Freight", "Tool & Die", "Print Works"}
	return places[(i-1)%len(places)] + " " + trades[(i-1)/len(places)%len(trades)]
}

func roleAddress(role string, i int) string {
	return role + "@" + strings.NewReplacer(" & ", "-", " ", "-").Replace(strings.ToLower(companyName(i))) + ".example.com"
}

func companyID(i int) string { return fmt.Sprint("co_", 100+i) }

func (s *Site) stockCRM() {
	for i := 1; i <= companies; i++ {
		s.Companies.Put(companyID(i), Company{
			ID: companyID(i), Account: Account{companyName(i), money(250_000 * i)}, UpdatedAt: s.stamp().AddDate(0, 0, -i),
		})
	}
}

// EditCompany changes or adds a company, as the CRM's own pages would.
func (s *Site) EditCompany(id string, change func(*Company)) {
	s.Companies.Edit(id, func(c *Company) {
		change(c)
		c.ID, c.UpdatedAt = id, s.stamp()
	})
}

// listCompanies pages by a cursor.
func (s *Site) listCompanies(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	var since time.Time
	if query.Has("updated_since") && !readTime(w, r, "updated_since", &since) {
		return
	}
	rows, next := s.Companies.page(query.Get("cursor"), func(c Company) bool {
		return !c.UpdatedAt.Before(since) && (!c.Deleted || query.Get("include_deleted") == "true")
	})
	reply(w, http.StatusOK, struct {
		Results    []Company `json:"results"`
		NextCursor string    `json:"next_cursor,omitempty"`
	}{rows, next})
}

func (s *Site) saveAccount(w http.ResponseWriter, r *http.Request) {
	var account Account
	if !read(w, r, &account) {
		return
	}
	if account.Name == "" {
		refuse(w, http.StatusUnprocessableEntity, "An account needs a name")
		return
	}
	s.Accounts.Put(r.PathValue("id"), account)
	reply(w, http.StatusOK, account)
}

func (s *Site) removeAccount(w http.ResponseWriter, r *http.Request) {
	if !s.Accounts.Delete(r.PathValue("id")) {
		refuse(w, http.StatusNotFound, "There is no such account")
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
