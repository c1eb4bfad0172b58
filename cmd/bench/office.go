package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/baton/baton/cmd/internal/backoffice"
	"github.com/baton/baton/cmd/internal/services"
)

func serveOffice(addr string, latency time.Duration) error {
	return http.ListenAndServe(addr, backoffice.New(backoffice.Options{Latency: latency}))
}

// office is the back office in a process of its own, as every engine would meet it.
type office struct {
	*services.Server
	url string
}

func startOffice(latency time.Duration) (*office, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	server, err := services.StartServer("office", func(s *services.Server) (services.Command, error) {
		return services.Command{
			Program: self,
			Args:    []string{"-serve-office", s.Addr, "-latency", latency.String()},
			Ready:   services.Answers("http://" + s.Addr + "/stats"),
		}, nil
	})
	if err != nil {
		return nil, err
	}
	return &office{server, "http://" + server.Addr}, nil
}

func askOffice[T any](ctx context.Context, o *office, method, path string) (answer T, err error) {
	request, err := http.NewRequestWithContext(ctx, method, o.url+path, nil)
	if err != nil {
		return answer, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusNoContent:
	case http.StatusOK:
		err = json.NewDecoder(response.Body).Decode(&answer)
	default:
		err = fmt.Errorf("the back office answered %s %s with %s", method, path, response.Status)
	}
	return answer, err
}

func (o *office) reset(ctx context.Context) error {
	_, err := askOffice[struct{}](ctx, o, http.MethodPost, "/reset")
	return err
}

func (o *office) invoices(ctx context.Context, n int) ([]json.RawMessage, error) {
	page, err := askOffice[struct{ Data []json.RawMessage }](ctx, o, http.MethodGet, fmt.Sprintf("/invoices?n=%d", n))
	return page.Data, err
}

func (o *office) stats(ctx context.Context) (backoffice.Stats, error) {
	return askOffice[backoffice.Stats](ctx, o, http.MethodGet, "/stats")
}

func (o *office) arrivals(ctx context.Context) (map[string]time.Time, error) {
	return askOffice[map[string]time.Time](ctx, o, http.MethodGet, "/arrivals")
}

// verify fails unless each of n invoices got exactly one lookup and one reminder.
func (o *office) verify(ctx context.Context, n int) error {
	got, err := o.stats(ctx)
	if err != nil {
		return err
	}
	if want := (backoffice.Stats{Lookups: n, Reminders: n, Distinct: n}); got != want {
		return fmt.Errorf("the back office's ledger has %+v, want %+v", got, want)
	}
	return nil
}
