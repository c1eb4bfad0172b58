package views

import (
	"cmp"
	"net/url"
	"time"

	"github.com/baton/baton/jobs/upcoming"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// The views of Upcoming runs.
const (
	monthView  = "month"
	weekView   = "week"
	agendaView = "agenda"

	agendaDays = 30
	agendaRows = 100
)

// Sight is what the Upcoming runs page looks at. Its dates are midnights in UTC.
type Sight struct {
	View string
	// Filter names the one process to show, if any.
	Filter string
	// Date is the one asked for; the view runs from First up to End.
	Date, First, End time.Time
	// Earlier and Later are where Previous and Next lead.
	Earlier, Later time.Time
}

// SightOf reads the parameters of the page's address, any of which may be empty.
func SightOf(f Frame, view, date, process string) (s Sight, err error) {
	s = Sight{View: cmp.Or(view, monthView), Filter: process, Date: upcoming.DateOf(f.Now, f.Zone)}
	if date != "" {
		if s.Date, err = time.Parse(time.DateOnly, date); err != nil {
			return s, fault.Errorf(fault.Invalid, "%.100q is not a date; give one such as 2027-01-31", date)
		}
	}
	switch s.View {
	case monthView:
		first := s.Date.AddDate(0, 0, 1-s.Date.Day())
		s.Earlier, s.Later = first.AddDate(0, -1, 0), first.AddDate(0, 1, 0)
		s.First, s.End = mondayOf(first), mondayOf(s.Later.AddDate(0, 0, 6))
	case weekView:
		s.First = mondayOf(s.Date)
		s.End = s.First.AddDate(0, 0, 7)
		s.Earlier, s.Later = s.First.AddDate(0, 0, -7), s.End
	case agendaView:
		s.First, s.End = s.Date, s.Date.AddDate(0, 0, agendaDays)
		s.Earlier, s.Later = s.First.AddDate(0, 0, -agendaDays), s.End
	default:
		return s, fault.Errorf(fault.Invalid, "there is no view %.100q; it can be month, week or agenda", view)
	}
	return s, nil
}

func mondayOf(date time.Time) time.Time { return date.AddDate(0, 0, -(int(date.Weekday())+6)%7) }

// Query asks for the runs in sight.
func (s Sight) Query(zone *time.Location) upcoming.Query {
	return upcoming.Query{From: upcoming.StartOf(s.First, zone), To: upcoming.StartOf(s.End, zone), Zone: zone, Process: s.Filter}
}

// Heading names the dates in sight.
func (s Sight) Heading() string {
	last := s.End.AddDate(0, 0, -1)
	switch {
	case s.View == monthView:
		return s.Date.Format("January 2006")
	case s.First.Year() != last.Year():
		return s.First.Format("2 Jan 2006") + " – " + last.Format("2 Jan 2006")
	default:
		return s.First.Format("2 Jan") + " – " + last.Format("2 Jan 2006")
	}
}

// Address leads to a view of a date, and keeps the filter.
func (s Sight) Address(view string, date time.Time) string {
	query := url.Values{"view": {view}}
	if !date.IsZero() {
		query.Set("date", date.Format(time.DateOnly))
	}
	if s.Filter != "" {
		query.Set("process", s.Filter)
	}
	return "/upcoming?" + query.Encode()
}

// Today leads to the same view of whichever day is today.
func (s Sight) Today() string { return s.Address(s.View, time.Time{}) }

// Views are the choices of view.
func (Sight) Views() []string { return []string{monthView, weekView, agendaView} }

// Upcoming is the calendar of the runs to come.
type Upcoming struct {
	Frame
	Sight
	Titles Titles
	// Total counts the runs in sight.
	Total int
	Days  []UpcomingDay
	// Hours label the Week's axis.
	Hours []string
	// Next is the cursor of the Agenda's next page.
	Next string
	// Over says that all the dates in sight have passed. Beyond, set if they hold no run, is the date of the first after them.
	Over   bool
	Beyond time.Time

	plan *upcoming.Plan
}

func (Upcoming) template() string { return "upcoming" }

// UpcomingDay is one date of any view.
type UpcomingDay struct {
	Date time.Time
	// Class says whether it is today, past, or of another month.
	Class  string
	Agenda string
	// Change says how the clocks change on it, if they do.
	Change string
	// Lines are listed, and Blocks placed by their time. More counts what has no room.
	Lines, Blocks []*UpcomingRun
	More          int
}

// NewUpcoming lays a plan out.
func NewUpcoming(f Frame, sight Sight, plan *upcoming.Plan, cursor string) (u Upcoming, err error) {
	u = Upcoming{Frame: f, Sight: sight, Titles: TitlesOf(plan.Processes), Total: plan.Total(), plan: plan}
	last := plan.Days[len(plan.Days)-1]
	u.Over = last.To <= f.Now
	if u.Total == 0 {
		if at := plan.NextAfter(last); at != 0 {
			u.Beyond = upcoming.DateOf(at, f.Zone)
		}
		return u, nil
	}
	switch sight.View {
	case monthView:
		u.layMonth()
	case weekView:
		u.layWeek()
	default:
		err = u.layAgenda(cursor)
	}
	return u, err
}

func (u *Upcoming) dayOf(day upcoming.Day) UpcomingDay {
	d := UpcomingDay{Date: day.Date, Agenda: u.Address(agendaView, day.Date)}
	switch {
	case day.To <= u.Now:
		d.Class = "past"
	case day.From <= u.Now:
		d.Class = "today"
	case u.View == monthView && day.Date.Month() != u.Date.Month():
		d.Class = "outside"
	}
	if gained := day.To.Sub(day.From) - 24*time.Hour; gained < 0 {
		d.Change = "Clocks go forward"
	} else if gained > 0 {
		d.Change = "Clocks go back"
	}
	return d
}

func (u *Upcoming) layAgenda(cursor string) error {
	page, err := u.plan.List(models.Paging{Limit: agendaRows, Cursor: cursor})
	for i, e := range page.Items {
		if i == 0 || e.Day != page.Items[i-1].Day {
			u.Days = append(u.Days, u.dayOf(e.Day))
		}
		day := &u.Days[len(u.Days)-1]
		day.Lines = append(day.Lines, u.runOf(e, u.plan.Overlaps(e)))
	}
	u.Next = page.Next
	u.sizeLines()
	return err
}

// sizeLines gives each line a bar, to the scale of the longest on the page.
func (u *Upcoming) sizeLines() {
	var longest time.Duration
	for _, day := range u.Days {
		for _, line := range day.Lines {
			longest = max(longest, line.Duration)
		}
	}
	for _, day := range u.Days {
		for _, line := range day.Lines {
			if line.Duration > 0 {
				line.Width = percent(max(.03, float64(line.Duration)/float64(longest)))
			}
		}
	}
}
