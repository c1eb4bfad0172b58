package main

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/baton/baton/cmd/internal/services"
)

var (
	binaryDir string
	// built is the program, compiled once for all the tests that run it.
	built = sync.OnceValues(func() (_ string, err error) {
		if binaryDir, err = os.MkdirTemp("", "baton-binary-"); err != nil {
			return "", err
		}
		return services.BuildBaton(binaryDir)
	})
)

func TestMain(m *testing.M) {
	code := m.Run()
	_ = os.RemoveAll(binaryDir)
	os.Exit(code)
}

// binary is the path of the program.
func binary(t *testing.T) string {
	t.Helper()
	path, err := built()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// reminders is an hourly process that reminds the customers of n invoices. OFFICE stands for the back office.
func reminders(n, concurrency int) string {
	return fmt.Sprintf(`
name: reminders
schedule: {period_minutes: 60}
source: {http: {url: "OFFICE/invoices?n=%d", records: data}}
concurrency: %d
steps:
  - id: customer
    http: {url: "OFFICE/customers/{{ record.customer_id }}"}
  - id: remind
    http:
      method: POST
      url: OFFICE/reminders
      json: {invoice_id: "{{ record.id }}", email: "{{ steps.customer.body.email }}", total: "{{ record.amount }}"}
`, n, concurrency)
}
