package backoffice

import (
	"fmt"
	"net/http"
	"time"
)

// Invoice is one of the billing system's. Its amount is in the currency's minor units.
type Invoice struct {
	ID         string `json:"id"`
	Number     string `json:"number"`
	CustomerID string `json:"customer_id"`
	Status     string `json:"status"`
	DueDate    string `json:"due_date"`
	AmountDue  int    `json:"amount_due"`
	Currency   string `json:"currency"`
}

// Customer is whom the billing system sends invoices to.
type Customer struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// stockBilling spreads each customer's invoices over the pages. Some are paid or
// not yet due, and two customers have no address.
func (s *Site) stockBilling() {
	const customers = 8
	for i := 1; i <= customers; i++ {
		c := Customer{Name: companyName(i), Email: roleAddress("accounts", i)}
		if i%4 == 0 {
			c.Email = ""
		}
		s.Customers.Put(fmt.Sprint("cus_", i), c)
	}
	for i := 1; i <= 36; i++ {
		invoice := Invoice{
			ID: fmt.Sprint("in_", 100+i), Number: fmt.Sprint("INV-", 4700+i), CustomerID: fmt.Sprint("cus_", 1+(i-1)%customers),
			Status: "open", DueDate: s.now().AddDate(0, 0, 3*i-97).Format(time.DateOnly), AmountDue: 9900 + 7325*i, Currency: "gbp",
		}
		if i%5 == 0 {
			invoice.Status = "paid"
		}
		s.Invoices.Put(invoice.ID, invoice)
	}
}

// listInvoices pages by has_more and the last id.
func (s *Site) listInvoices(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	dueBefore := query.Get("due_before")
	if _, err := time.Parse(time.DateOnly, dueBefore); err != nil {
		refuse(w, http.StatusBadRequest, "due_before must be a date such as 2027-01-31")
		return
	}
	rows, next := s.Invoices.page(query.Get("starting_after"), func(i Invoice) bool {
		return i.Status == query.Get("status") && i.DueDate < dueBefore
	})
	reply(w, http.StatusOK, struct {
		Data    []Invoice `json:"data"`
		HasMore bool      `json:"has_more"`
	}{rows, next != ""})
}
