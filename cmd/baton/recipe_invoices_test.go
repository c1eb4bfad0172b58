package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/models/status"
)

func TestEachCustomerGetsOneListOfOverdueInvoicesAWeek(t *testing.T) {
	r := startRecipe(t, "overdue-invoices")
	r.run(status.RunPartial)
	letters := r.mailed(
		"accounts@millpond-bakery.example.com: 3 overdue invoices for Millpond Bakery",
		"accounts@harbourside-bakery.example.com: 3 overdue invoices for Harbourside Bakery",
		"accounts@old-kiln-bakery.example.com: 4 overdue invoices for Old Kiln Bakery",
		"accounts@saltmarsh-bakery.example.com: 3 overdue invoices for Saltmarsh Bakery",
		"accounts@larchwood-bakery.example.com: 3 overdue invoices for Larchwood Bakery",
		"accounts@millpond-freight.example.com: 3 overdue invoices for Millpond Freight",
	)
	// These come from all three pages.
	if got, want := cells(letters[2].HTML), "INV-4703|4 Apr 2030|£318.75|INV-4711|28 Apr 2030|£904.75|INV-4719|22 May 2030|£1,490.75|INV-4727|15 Jun 2030|£2,076.75"; got != want {
		t.Errorf("the list is %s, want %s", got, want)
	}

	// An hour on, one has paid an invoice, and one of the two without an address has given it.
	r.travel(time.Hour)
	r.Invoices.Edit("in_103", func(i *backoffice.Invoice) { i.Status = "paid" })
	r.Customers.Put("cus_4", backoffice.Customer{Name: "Nuts & <b>Bolts", Email: "accounts@bolts.example.com"})
	r.run(status.RunPartial)
	if html := r.mailed("accounts@bolts.example.com: 3 overdue invoices for Nuts & <b>Bolts")[0].HTML; !strings.Contains(html, "Nuts &amp; &lt;b&gt;Bolts") {
		t.Errorf("the name is not escaped in %s", html)
	}

	r.travel(6 * 24 * time.Hour)
	r.run(status.RunPartial)
	r.mailed()

	// A week on, only two are left. The invoice that is due today is not yet overdue.
	r.travel(24 * time.Hour)
	for id, invoice := range r.Invoices.All() {
		if invoice.CustomerID != "cus_3" && id != "in_133" {
			r.Invoices.Delete(id)
		}
	}
	r.Invoices.Put("in_200", backoffice.Invoice{ID: "in_200", CustomerID: "cus_1", Status: "open", DueDate: "2030-07-08", Currency: "gbp"})
	r.run(status.RunSucceeded)
	r.mailed(
		"accounts@millpond-bakery.example.com: 1 overdue invoice for Millpond Bakery",
		"accounts@old-kiln-bakery.example.com: 3 overdue invoices for Old Kiln Bakery",
	)
}

func cells(html string) string {
	var texts []string
	for _, match := range regexp.MustCompile(`>([^<]*)</td>`).FindAllStringSubmatch(html, -1) {
		texts = append(texts, match[1])
	}
	return strings.Join(texts, "|")
}
