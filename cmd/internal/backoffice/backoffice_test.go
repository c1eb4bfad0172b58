package backoffice

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func send(o *Office, method, path, body string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	o.ServeHTTP(answer, httptest.NewRequest(method, path, strings.NewReader(body)))
	return answer
}

func fetch(t *testing.T, o *Office, path string) []map[string]any {
	t.Helper()
	var page list[map[string]any]
	answer := send(o, "GET", path, "")
	if err := json.Unmarshal(answer.Body.Bytes(), &page); err != nil || answer.Code != http.StatusOK {
		t.Fatalf("GET %s: %d, %v", path, answer.Code, err)
	}
	return page.Data
}

func TestInvoicesAreAsManyAsAskedFor(t *testing.T) {
	o := New(Options{})
	for _, n := range []int{0, 1, 5000} {
		got := fetch(t, o, fmt.Sprintf("/invoices?n=%d", n))
		if len(got) != n || n > 0 && got[n-1]["id"] != float64(n) {
			t.Errorf("n=%d gave %d invoices", n, len(got))
		}
	}
	for _, n := range []string{"", "-1", "many", "10000001"} {
		if code := send(o, "GET", "/invoices?n="+n, "").Code; code != http.StatusBadRequest {
			t.Errorf("n=%s answered %d", n, code)
		}
	}
}

func TestInvoicesComeInPagesWhenGivenALimit(t *testing.T) {
	for after, want := range map[int]string{0: "[{1} {2}] true", 2: "[{3} {4}] false", 3: "[{4}] false", 9: "[] false"} {
		var page struct {
			Data    []struct{ ID int }
			HasMore bool `json:"has_more"`
		}
		err := json.Unmarshal(send(New(Options{}), "GET", fmt.Sprint("/invoices?n=4&limit=2&starting_after=", after), "").Body.Bytes(), &page)
		if got := fmt.Sprint(page.Data, page.HasMore); got != want || err != nil {
			t.Errorf("after %d: got %s, %v; want %s", after, got, err, want)
		}
	}
}

func TestLedgerTellsRepeatsApartAndIgnoresRefusedCalls(t *testing.T) {
	o := New(Options{})
	send(o, "GET", "/customers/1", "")
	send(o, "GET", "/customers/none", "")
	for _, id := range []string{"1", "2", "2", "0", `"3"`} {
		send(o, "POST", "/reminders", `{"email": "a@example.com", "total": 1.5, "invoice_id": `+id+`}`)
	}
	if got, want := o.Stats(), (Stats{Lookups: 1, Reminders: 3, Distinct: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	send(o, "POST", "/reset", "")
	if got := o.Stats(); got != (Stats{}) {
		t.Errorf("after a reset: %+v", got)
	}
}

func TestTroubledEndpointsFailOnlyTheirFirstCall(t *testing.T) {
	o := New(Options{})
	for path, want := range map[string]int{"/payments": 500, "/price-list": 400} {
		if code := send(o, "GET", path, "").Code; code != want {
			t.Errorf("%s first answered %d, want %d", path, code, want)
		}
		if len(fetch(t, o, path)) == 0 {
			t.Errorf("%s then gave no records", path)
		}
	}
}

func TestSomeDeliveryNoticesAreDueAndSomeLieAhead(t *testing.T) {
	all := fetch(t, New(Options{}), "/deliveries")
	now := time.Now().UTC().Format(time.RFC3339)
	if first, last := all[0]["notify_at"].(string), all[len(all)-1]["notify_at"].(string); first > now || last <= now {
		t.Errorf("at %s the notices run from %s to %s", now, first, last)
	}
}
