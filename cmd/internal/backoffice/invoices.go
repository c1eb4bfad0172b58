package backoffice

import (
	"bufio"
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const maxInvoices = 10_000_000

// invoices streams n overdue invoices, so that a long list takes no memory.
// With a limit it gives one page of them, by starting_after and has_more.
func invoices(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	var n, limit, after int
	for _, parameter := range []struct {
		name, otherwise string
		into            *int
	}{{"n", "", &n}, {"limit", query.Get("n"), &limit}, {"starting_after", "0", &after}} {
		value, err := strconv.Atoi(cmp.Or(query.Get(parameter.name), parameter.otherwise))
		if err != nil || value < 0 || value > maxInvoices {
			refuse(w, http.StatusBadRequest, fmt.Sprintf("%s must be 0 to %d", parameter.name, maxInvoices))
			return
		}
		*parameter.into = value
	}
	last := min(n, after+limit)
	due := time.Now().AddDate(0, 0, -14).Format(time.DateOnly)
	w.Header().Set("Content-Type", "application/json")
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprint(out, `{"data":[`)
	separator := ""
	for id := after + 1; id <= last; id++ {
		_, err := fmt.Fprintf(out, `%s{"id":%d,"customer_id":%d,"amount":%d.5,"due":"%s"}`, separator, id, id, 120+(id-1)%100, due)
		if err != nil {
			return
		}
		separator = ","
	}
	fmt.Fprintf(out, "],\"has_more\":%t}\n", last < n)
	_ = out.Flush() // fails only when the caller has gone
}

type customer struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email"`
}

func newCustomer(id int) customer {
	number := strconv.Itoa(id)
	return customer{ID: id, Name: "Customer " + number, Email: "customer" + number + "@example.com"}
}

func (o *Office) customer(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1 {
		refuse(w, http.StatusNotFound, "no such customer")
		return
	}
	o.ledger.lookup()
	time.Sleep(o.latency)
	reply(w, http.StatusOK, newCustomer(id))
}

func (o *Office) remind(w http.ResponseWriter, r *http.Request) {
	var reminder struct {
		InvoiceID int     `json:"invoice_id"`
		Email     string  `json:"email"`
		Total     float64 `json:"total"`
	}
	if !read(w, r, &reminder) {
		return
	}
	if reminder.InvoiceID < 1 || reminder.Email == "" || reminder.Total <= 0 {
		refuse(w, http.StatusUnprocessableEntity, "a reminder needs an invoice_id, an email and a total above 0")
		return
	}
	o.ledger.reminder(reminder.InvoiceID)
	time.Sleep(o.latency)
	reply(w, http.StatusOK, receipt{OK: true})
}
