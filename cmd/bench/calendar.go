package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/baton/baton/cmd/internal/client"
)

const (
	// pastRuns is the History of each process, as much as a median is taken from.
	pastRuns = 20
	// looks is how often each view is asked for in a round.
	looks = 5
)

// calendar times the Upcoming runs page with n schedules, each of its own process.
func calendar(ctx context.Context, b *bench, n int) (table, error) {
	t := table{
		title:  fmt.Sprintf("Upcoming runs: %d schedules of as many processes, with %d past runs each; %d requests", n, pastRuns, looks*b.rounds),
		header: []string{"Engine", "View", "Runs in view", "Median, ms", "Slowest, ms", "Page, kB"},
	}
	// A July to come has no clock change in these zones, so each of its weeks has the same runs.
	july := time.Date(time.Now().Year()+2, time.July, 1, 0, 0, 0, 0, time.UTC)
	weeks := ((int(july.Weekday())+6)%7 + 31 + 6) / 7
	for _, mode := range b.modes {
		log.Printf("calendar: %s", batonName(mode))
		err := b.withBaton(ctx, mode, quiet(process), func(ctx context.Context, s subject) error {
			weekly, monthly, err := s.fillCalendar(ctx, n, july.AddDate(0, -1, 0))
			if err != nil {
				return err
			}
			reader, err := client.SetUp(ctx, s.server.Log())
			if err != nil {
				return err
			}
			for _, view := range []struct {
				name string
				runs int
			}{{"month", weeks*weekly + monthly}, {"week", weekly}} {
				figures, err := b.timeView(ctx, reader, "/upcoming?view="+view.name+"&date="+july.Format(time.DateOnly), view.runs)
				if err != nil {
					return err
				}
				t.rows = append(t.rows, append([]string{batonName(mode), view.name, fmt.Sprint(view.runs)}, figures...))
			}
			return nil
		})
		if err != nil {
			return table{}, err
		}
	}
	return t, nil
}

// mixedSchedule is the ith of a mix in which hardly two rules are alike, with its runs in a week; 0 for one in the middle of each month.
func mixedSchedule(i int) (s client.NewSchedule, weekly int) {
	second, minute, hour := i/60%60, i*7%60, i*5%24
	s = client.NewSchedule{Process: numbered(i), Timezone: []string{"UTC", "Europe/Berlin", "America/New_York"}[i%3]}
	switch i % 10 {
	case 0:
		s.Cron, weekly = fmt.Sprintf("%d * * * * *", second), 7*24*60
	case 1, 2:
		s.Cron, weekly = fmt.Sprintf("%d %d * * * *", second, minute), 7*24
	case 3:
		s.Workday, s.Calendar = &client.Workday{Day: 10, Time: fmt.Sprintf("%02d:%02d", hour, minute)}, "us"
	case 4:
		s.Cron, weekly = fmt.Sprintf("%d %d %d * * %d", second, minute, hour, i%7), 1
	case 5, 6:
		s.Cron, weekly = fmt.Sprintf("%d %d %d * * 1-5", second, minute, hour), 5
	default:
		s.Cron, weekly = fmt.Sprintf("%d %d %d * * *", second, minute, hour), 7
	}
	return s, weekly
}

// fillCalendar returns how many runs the schedules have in each week, and how many more in each month.
func (s subject) fillCalendar(ctx context.Context, n int, start time.Time) (weekly, monthly int, err error) {
	if err := s.publishMany(ctx, n, quiet); err != nil {
		return 0, 0, err
	}
	err = fromClients(ctx, n*pastRuns, func(ctx context.Context, i int) error {
		_, err := s.Schedule(ctx, client.NewJob{Process: numbered(i % n)})
		return err
	})
	if err != nil {
		return 0, 0, err
	}
	if _, err := s.awaitRuns(ctx, n*pastRuns); err != nil {
		return 0, 0, err
	}
	schedules := make([]client.NewSchedule, n)
	for i := range schedules {
		schedule, runs := mixedSchedule(i)
		schedule.StartsAt = start
		if schedules[i], weekly = schedule, weekly+runs; runs == 0 {
			monthly++
		}
	}
	return weekly, monthly, fromClients(ctx, n, func(ctx context.Context, i int) error {
		_, err := s.AddSchedule(ctx, schedules[i])
		return err
	})
}

func (b *bench) timeView(ctx context.Context, reader *client.Reader, path string, runs int) ([]string, error) {
	time.Sleep(settle)
	var took []float64
	var size int
	for range looks * b.rounds {
		start := time.Now()
		page, err := reader.Page(ctx, path)
		if err != nil {
			return nil, err
		}
		took, size = append(took, time.Since(start).Seconds()*1000), len(page)
		if want := ">" + humanize.Comma(int64(runs)) + " runs in view"; !strings.Contains(page, want) || !strings.Contains(page, `<a class="coming`) {
			return nil, fmt.Errorf("%s draws no run, or does not say %q", path, want[1:])
		}
	}
	return []string{fmt.Sprintf("%.0f", median(took)), fmt.Sprintf("%.0f", slices.Max(took)), fmt.Sprint(size / 1000)}, nil
}
