package backoffice

import (
	"fmt"
	"net/http"
	"time"
)

// Appointment is a visit to a customer.
type Appointment struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Company  string    `json:"company"`
	Email    string    `json:"email"`
	Status   string    `json:"status"`
	StartsAt time.Time `json:"starts_at"`
	// Sequence counts its moves.
	Sequence int `json:"sequence"`
}

// Move gives the appointment another time.
func (a *Appointment) Move(by time.Duration) {
	a.StartsAt = a.StartsAt.Add(by)
	a.Sequence++
}

func appointmentID(i int) string { return fmt.Sprint("ap_", 100+i) }

// stockCalendar books a visit every two hours for two days, the first in an hour or less, and cancels some.
func (s *Site) stockCalendar() {
	for i := 1; i <= companies; i++ {
		a := Appointment{
			ID: appointmentID(i), Title: "Boiler service", Company: companyName(i), Email: roleAddress("facilities", i),
			Status: "booked", StartsAt: s.stamp().Truncate(15 * time.Minute).Add(time.Duration(2*i-1) * time.Hour),
		}
		if i%12 == 0 {
			a.Status = "cancelled"
		}
		s.Appointments.Put(a.ID, a)
	}
}

// listAppointments pages by the Link header.
func (s *Site) listAppointments(w http.ResponseWriter, r *http.Request) {
	var from, to time.Time
	if !readTime(w, r, "from", &from) || !readTime(w, r, "to", &to) {
		return
	}
	query := r.URL.Query()
	rows, next := s.Appointments.page(query.Get("after"), func(a Appointment) bool {
		return a.Status == query.Get("status") && !a.StartsAt.Before(from) && a.StartsAt.Before(to)
	})
	if next != "" {
		query.Set("after", next)
		w.Header().Set("Link", fmt.Sprintf(`<%s?%s>; rel="next"`, r.URL.Path, query.Encode()))
	}
	reply(w, http.StatusOK, rows)
}
