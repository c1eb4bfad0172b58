package backoffice

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/shopspring/decimal"
)

// closing is the general ledger, as far as a month-end close needs it. It counts
// every posting, a repeated one too, so the totals show whether any was doubled.
type closing struct {
	mu     sync.Mutex
	months map[string]monthTotals
}

type monthTotals struct {
	Entries int             `json:"entries"`
	Amount  decimal.Decimal `json:"amount"`
	Matches int             `json:"matches"`
}

type posting struct {
	ID      string          `json:"id"`
	Account string          `json:"account"`
	Amount  decimal.Decimal `json:"amount"`
}

func (o *Office) closingRoutes(mux *http.ServeMux) {
	c := &closing{months: map[string]monthTotals{}}
	mux.HandleFunc("GET /ledger/accruals", postings("A", "Rent", "Electricity", "Audit fees", "Holiday pay"))
	mux.HandleFunc("GET /ledger/bank-lines", postings("B", "Receivables", "Receivables", "Payables", "Payroll", "Bank charges", "Interest"))
	mux.HandleFunc("POST /ledger/entries", c.book(o.latency, func(t *monthTotals, amount decimal.Decimal) {
		t.Entries, t.Amount = t.Entries+1, t.Amount.Add(amount)
	}))
	mux.HandleFunc("POST /ledger/matches", c.book(o.latency, func(t *monthTotals, _ decimal.Decimal) { t.Matches++ }))
	mux.HandleFunc("POST /ledger/locks", o.accept)
	mux.HandleFunc("GET /ledger/totals", func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		reply(w, http.StatusOK, c.months[r.URL.Query().Get("month")])
	})
}

// postings lists one for each account, with an id such as 2027-01/A1.
func postings(series string, accounts ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var all list[posting]
		for i, account := range accounts {
			id := fmt.Sprintf("%s/%s%d", r.URL.Query().Get("month"), series, i+1)
			all.Data = append(all.Data, posting{id, account, decimal.New(int64(125_050*(i+1)), -2)})
		}
		reply(w, http.StatusOK, all)
	}
}

func (c *closing) book(latency time.Duration, add func(*monthTotals, decimal.Decimal)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var entry struct {
			Reference string
			Amount    decimal.Decimal
		}
		if !read(w, r, &entry) {
			return
		}
		time.Sleep(latency)
		month, _, _ := strings.Cut(entry.Reference, "/")
		c.mu.Lock()
		defer c.mu.Unlock()
		totals := c.months[month]
		add(&totals, entry.Amount)
		c.months[month] = totals
		reply(w, http.StatusOK, receipt{OK: true})
	}
}
