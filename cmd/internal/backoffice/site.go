package backoffice

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"time"

	"github.com/baton/baton/cmd/internal/mailbox"
	"github.com/baton/baton/processes/connect"
)

// Site is an Office with the systems that the recipes work against: billing, a CRM,
// a web shop, a calendar, a purchase ledger and a mail server.
type Site struct {
	http.Handler
	Mail *mailbox.Mailbox

	Invoices     Table[Invoice]
	Customers    Table[Customer]
	Companies    Table[Company]
	Accounts     Table[Account]
	Appointments Table[Appointment]

	filesDir string
	latency  time.Duration
	now      func() time.Time
	// secret signs in to every system, and token is what the CRM hands out for it.
	secret, token string
}

const (
	clientName = "baton"
	keptMail   = 200
)

// OpenSite starts the mail server, and puts the ledger and a supplier's statement in
// Baton's files folder. The caller serves the handler. The systems tell the time by now.
func OpenSite(options Options, filesDir string, now func() time.Time) (_ *Site, err error) {
	s := &Site{filesDir: filesDir, latency: options.Latency, now: now, secret: rand.Text(), token: rand.Text()}
	s.stockBilling()
	s.stockCRM()
	s.stockCalendar()
	if err := s.DeliverStatement("january.xlsx", Statement()); err != nil {
		return nil, fmt.Errorf("writing the sample statement: %w", err)
	}
	if err := s.stockBooks(); err != nil {
		return nil, fmt.Errorf("writing the sample ledger: %w", err)
	}
	s.Handler = s.routes(New(options))
	s.Mail, err = mailbox.Start(mailbox.Options{Keep: keptMail})
	return s, err
}

// Close stops the mail server.
func (s *Site) Close() { s.Mail.Stop() }

// Connections returns all that the samples name, for a Site that is served at url.
func (s *Site) Connections(url string) []*connect.Connection {
	system := func(name string, auth connect.Auth) *connect.Connection {
		return &connect.Connection{Name: name, Type: connect.HTTP, BaseURL: url + "/" + name, Auth: auth}
	}
	return []*connect.Connection{
		{Name: "office", Type: connect.HTTP, BaseURL: url},
		system("billing", connect.Auth{Type: connect.Bearer, Token: s.secret}),
		system("crm", connect.Auth{Type: connect.OAuth2, TokenURL: url + "/crm/token", ClientID: clientName, ClientSecret: s.secret}),
		system("shop", connect.Auth{Type: connect.Header, Name: "X-API-Key", Value: s.secret}),
		system("calendar", connect.Auth{Type: connect.Basic, Username: clientName, Password: s.secret}),
		{Name: "books", Type: connect.SQL, Driver: "sqlite", DSN: Books},
		s.Mail.Connection("mail"),
	}
}

func (s *Site) routes(office *Office) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", office)
	mux.HandleFunc("GET /{$}", s.showMail)

	// system adds routes that want a header, and the one that a connection's Test calls.
	system := func(name, header, value string, routes map[string]http.HandlerFunc) {
		routes["GET /"+name] = func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, receipt{OK: true}) }
		for pattern, handle := range routes {
			mux.HandleFunc(pattern, s.guarded(header, value, handle))
		}
	}
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte(clientName+":"+s.secret))
	mux.HandleFunc("POST /crm/token", s.guarded("Authorization", basic, s.grantToken))
	system("billing", "Authorization", "Bearer "+s.secret, map[string]http.HandlerFunc{
		"GET /billing/invoices":       s.listInvoices,
		"GET /billing/customers/{id}": showRow(&s.Customers),
	})
	system("crm", "Authorization", "Bearer "+s.token, map[string]http.HandlerFunc{
		"GET /crm/companies": s.listCompanies,
	})
	system("shop", "X-API-Key", s.secret, map[string]http.HandlerFunc{
		"PUT /shop/accounts/{id}":    s.saveAccount,
		"DELETE /shop/accounts/{id}": s.removeAccount,
	})
	system("calendar", "Authorization", basic, map[string]http.HandlerFunc{
		"GET /calendar/appointments":      s.listAppointments,
		"GET /calendar/appointments/{id}": showRow(&s.Appointments),
	})
	return mux
}

func (s *Site) guarded(header, value string, handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(header) != value {
			refuse(w, http.StatusUnauthorized, "The credentials are missing or wrong")
			return
		}
		time.Sleep(s.latency)
		handle(w, r)
	}
}

func (s *Site) grantToken(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, struct {
		Token     string `json:"access_token"`
		Type      string `json:"token_type"`
		ExpiresIn int    `json:"expires_in"`
	}{s.token, "Bearer", 3600})
}

func showRow[T any](table *Table[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if row, found := table.Get(r.PathValue("id")); found {
			reply(w, http.StatusOK, row)
		} else {
			refuse(w, http.StatusNotFound, "Nothing has that id")
		}
	}
}

// readTime decodes a query parameter, or refuses the request and reports false.
func readTime(w http.ResponseWriter, r *http.Request, name string, into *time.Time) bool {
	err := into.UnmarshalText([]byte(r.URL.Query().Get(name)))
	if err != nil {
		refuse(w, http.StatusBadRequest, name+" must be a time such as 2027-01-31T09:00:00Z")
	}
	return err == nil
}

func (s *Site) stamp() time.Time { return s.now().UTC().Truncate(time.Second) }

// Stir changes a company and moves an appointment at each interval until ctx ends, so that later runs have work.
func (s *Site) Stir(ctx context.Context, every time.Duration) {
	for turn := 0; ; turn++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
		i := 1 + turn%companies
		s.EditCompany(companyID(i), func(c *Company) { c.CreditLimit = money(250_000*i + 50_000*(turn+1)) })
		s.Appointments.Edit(appointmentID(i), func(a *Appointment) { a.Move(30 * time.Minute) })
	}
}
