package timing

import (
	"fmt"
	"testing"
)

// someSpecs are what a busy workspace might have: mostly daily rules, some hourly, some rare.
func someSpecs(count int) (specs []Spec) {
	crons := []string{"%d 9 * * MON-FRI", "%d 2 * * *", "%d * * * *", "%d 8-18/2 * * 1-6", "%d 7 L * *", "%d 6 * * FRI#3", "%d 5 1 1 *"}
	zones := []string{"UTC", "Europe/Berlin", "America/New_York", "Australia/Sydney", "Asia/Kolkata"}
	for i := range count {
		spec := Spec{Workday: &Workday{i%7 - 3, "09:00"}, Timezone: zones[i%len(zones)]}
		if i%8 < len(crons) {
			spec.Cron, spec.Workday = fmt.Sprintf(crons[i%8], i%60), nil
		}
		specs = append(specs, spec)
	}
	return specs
}

// BenchmarkMonth is one view of the calendar: each rule is read, described and expanded over a month with clock changes.
func BenchmarkMonth(b *testing.B) {
	from, until := utc(b, "2027-03-01"), utc(b, "2027-04-05")
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			specs, slots := someSpecs(count), 0
			for b.Loop() {
				calendars := []*Calendar{nil, nil, builtIn("us")}
				slots = 0
				for i, spec := range specs {
					calendar := calendars[i%len(calendars)]
					if i%8 == 6 {
						calendar = nil // 1 January is a holiday.
					}
					r := rule(b, spec, calendar)
					r.Describe()
					for at := r.Next(from); at.Before(until); at = r.Next(at) {
						slots++
					}
				}
			}
			b.ReportMetric(float64(slots), "slots")
		})
	}
}

func BenchmarkNext(b *testing.B) {
	for name, cron := range map[string]string{"weekdays": "0 9 * * 1-5", "every second": "* * * * * *", "rare": "0 9 * 2 MON#5"} {
		b.Run(name, func(b *testing.B) {
			r := rule(b, Spec{Cron: cron, Timezone: "Europe/Berlin"}, nil)
			for b.Loop() {
				r.Next(newYear)
			}
		})
	}
}

func BenchmarkCountEverySecondOfTenYears(b *testing.B) {
	r := rule(b, Spec{Cron: "* * * * * *", Timezone: "Europe/Berlin"}, nil)
	for b.Loop() {
		r.Count(newYear, newYear.AddDate(10, 0, 0))
	}
}
