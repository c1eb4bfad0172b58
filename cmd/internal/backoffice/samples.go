package backoffice

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// These endpoints serve the sample processes in configs/examples. Each goes
// wrong in its own way, so that the demo's outcomes come from real runs.

func replyList[T any](w http.ResponseWriter, n int, item func(i int) T) {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i + 1)
	}
	reply(w, http.StatusOK, list[T]{Data: items})
}

func money(cents int) json.Number { return json.Number(fmt.Sprintf("%d.%02d", cents/100, cents%100)) }

// payments is down for its first call.
func (o *Office) payments(w http.ResponseWriter, r *http.Request) {
	if o.ledger.arrive(r.URL.Path) {
		refuse(w, http.StatusInternalServerError, "The bank feed is down for maintenance")
		return
	}
	type payment struct {
		Reference string      `json:"reference"`
		InvoiceID int         `json:"invoice_id"`
		Amount    json.Number `json:"amount"`
	}
	replyList(w, 18, func(i int) payment {
		return payment{Reference: fmt.Sprintf("PAY-%d", 7000+i), InvoiceID: 4700 + i, Amount: money(9900 + 7325*i)}
	})
}

// priceList is not ready for its first call.
func (o *Office) priceList(w http.ResponseWriter, r *http.Request) {
	if o.ledger.arrive(r.URL.Path) {
		refuse(w, http.StatusBadRequest, "Today's price list is still being prepared")
		return
	}
	type price struct {
		SKU          string      `json:"sku"`
		Cost         json.Number `json:"cost"`
		Discontinued bool        `json:"discontinued"`
	}
	replyList(w, 25, func(i int) price {
		return price{SKU: fmt.Sprintf("SKU-%d", 100+i), Cost: money(480 + 135*i), Discontinued: i%8 == 0}
	})
}

// deliveries lists 12 deliveries whose notices fall due 20 s apart, the first three at once.
func deliveries(w http.ResponseWriter, _ *http.Request) {
	type delivery struct {
		Order    string    `json:"order"`
		Email    string    `json:"email"`
		NotifyAt time.Time `json:"notify_at"`
	}
	now := time.Now().UTC().Truncate(time.Second)
	replyList(w, 12, func(i int) delivery {
		return delivery{
			Order:    fmt.Sprintf("ORD-%d", 2200+i),
			Email:    newCustomer(i).Email,
			NotifyAt: now.Add(time.Duration(i-3) * 20 * time.Second),
		}
	})
}

// accept takes any JSON object.
func (o *Office) accept(w http.ResponseWriter, r *http.Request) {
	var fields map[string]json.RawMessage
	if !read(w, r, &fields) {
		return
	}
	time.Sleep(o.latency)
	reply(w, http.StatusOK, receipt{OK: true})
}
